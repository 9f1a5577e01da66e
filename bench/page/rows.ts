// A long conversation in OnPush rows, which counts its own rendering for rows.mjs.
import { afterEveryRender, ChangeDetectionStrategy, Component, input } from '@angular/core';
import { provideZoneChangeDetection, provideZonelessChangeDetection } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
import { type BaseMessage, streamResource } from 'stream-resource';

const counts = { reads: 0, ticks: 0, streamingChecks: 0, otherChecks: 0, framesToFirstToken: 0 };

@Component({
  selector: 'app-row',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: '<p [class]="message().delivery">{{ message().type }}: {{ countedText() }}</p>',
})
class Row {
  readonly message = input.required<BaseMessage>();

  protected countedText(): string {
    const { delivery, text } = this.message();
    if (delivery === 'streaming') counts.streamingChecks++;
    else counts.otherChecks++;
    return text;
  }
}

@Component({
  selector: 'app-root',
  imports: [Row],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <button (click)="agent.submit({ messages: [{ role: 'user', content: 'Go on.' }] })">Send</button>
    @for (message of agent.messages(); track message.key) {
      <app-row [message]="message" />
    }
  `,
})
class App {
  protected readonly agent = streamResource({ assistantId: 'agent', threadId: 'thread', fetch: watchedFetch });

  constructor() {
    afterEveryRender(() => counts.ticks++);
  }
}

async function watchedFetch(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (!url.endsWith('/stream')) return response;
  const watcher = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, controller): void {
      const isToken = new TextDecoder().decode(bytes.subarray(0, 20)).startsWith('event: messages');
      if (isToken && !counts.reads++) countFrames();
      controller.enqueue(bytes);
    },
  });
  return new Response(response.body?.pipeThrough(watcher), response);
}

/** A resize observer is called after a frame's callbacks and before its paint, so it sees what that frame shows. */
function countFrames(): void {
  const observer = new ResizeObserver(() => {
    observer.disconnect();
    counts.framesToFirstToken++;
    if (!document.querySelector('.streaming')) requestAnimationFrame(countFrames);
  });
  observer.observe(document.body);
}

Object.assign(window, { counts });
void bootstrapApplication(App, {
  providers: ['Zone' in window ? provideZoneChangeDetection() : provideZonelessChangeDetection()],
});
