// A chat with default options beside a document, and with `users` a sign-in: ?outbox&graph=…&users
import { ChangeDetectionStrategy, Component, signal } from '@angular/core';
import { sharedState, streamResource } from 'stream-resource';
import { Chat } from 'stream-resource/ui';

const query = new URLSearchParams(location.search);

@Component({
  selector: 'app-root',
  imports: [Chat],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <input #name aria-label="User" [value]="user() ?? ''" (change)="signIn(name.value)" />
    <textarea #box aria-label="Document" [value]="document()" (input)="document.set(box.value)"></textarea>
    <output aria-label="Saving">{{ document.isDirty() ? 'Not saved' : 'Saved' }}</output>
    <sr-chat [agent]="agent" />
  `,
  styles: `
    sr-chat {
      height: 85vh;
    }
  `,
})
export class OutboxApp {
  readonly user = signal(query.has('users') ? (sessionStorage.getItem('user') ?? 'alice') : null);
  readonly agent = streamResource<{ messages: []; document: string }>({
    assistantId: query.get('graph') ?? 'chat',
    userKey: query.has('users') ? this.user : undefined,
    rememberThread: true,
    initialValues: { document: '' },
  });
  readonly document = sharedState(this.agent, 'document', { debounceMs: 60_000 });

  signIn(name: string) {
    sessionStorage.setItem('user', name);
    this.user.set(name || null);
  }
}
