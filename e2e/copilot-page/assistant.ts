import { Injectable } from '@angular/core';
import { streamResource } from 'stream-resource';

@Injectable({ providedIn: 'root' })
export class Assistant {
  readonly agent = streamResource({ assistantId: 'copilot', rememberThread: true });
}

/** The test counts each tool's runs, and can hold one up. */
export function gate(tool: string): Promise<void> {
  return (window as unknown as { gate(tool: string): Promise<void> }).gate(tool);
}
