import { Injectable } from '@angular/core';
import { streamResource } from 'stream-resource';

/** The conversation, which lasts through navigation. Each user comes back to their own last thread. */
@Injectable()
export class Assistant {
  readonly agent = streamResource({ assistantId: 'orders', rememberThread: true });
}
