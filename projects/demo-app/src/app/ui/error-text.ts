import { Pipe, type PipeTransform } from '@angular/core';
import type { StreamResourceError } from 'stream-resource';

/** A network error's own message is advice for a developer, while a user is most likely just offline. */
@Pipe({ name: 'errorText' })
export class ErrorText implements PipeTransform {
  transform({ code, message }: StreamResourceError): string {
    return code === 'network' ? 'The server cannot be reached. Check your connection.' : message;
  }
}
