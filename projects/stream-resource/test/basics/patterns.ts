// The patterns that the library promises. The type checker compiles this file under strict settings.
import { ChangeDetectionStrategy, Component, computed, inject, input, signal } from '@angular/core';
import { ActivatedRoute, Router } from '@angular/router';
import { type BaseMessage, streamResource } from 'stream-resource';

interface ProjectState {
  messages: BaseMessage[];
  files: string[];
  plan: string[];
  progress: number;
  analysis: { score: number } | null;
}

interface ChatState {
  messages: BaseMessage[];
}

export const initialProject = { files: [], plan: [], progress: 0, analysis: null } satisfies Partial<ProjectState>;

@Component({
  selector: 'app-project',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <output>{{ fileCount() }} files</output>
    @for (message of messages(); track message.key) {
      <p>{{ message.text }}</p>
    }
    @if (interrupted()) {
      <button (click)="approve()">Approve</button>
    }
  `,
})
export class Project {
  readonly agent = streamResource<ProjectState>({ assistantId: 'project_agent' });
  readonly fileCount = computed(() => this.agent.value().files.length);
  readonly messages = this.agent.messages;
  readonly interrupted = this.agent.interrupt;

  send(text: string) {
    this.agent.submit({ messages: [{ role: 'user', content: text }] });
  }

  approve() {
    this.agent.submit(null, { resume: { approved: true } });
  }
}

@Component({
  selector: 'app-chat',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @for (message of agent.messages(); track message.key) {
      <p>{{ message.text }}</p>
    }
  `,
})
export class Chat {
  private readonly route = inject(ActivatedRoute);
  private readonly router = inject(Router);
  readonly agent = streamResource<ChatState>({
    assistantId: 'chat_agent',
    streamMode: 'messages',
    threadId: signal(this.route.snapshot.params['threadId']),
    onThreadId: (id) => this.router.navigate(['/chat', id]),
  });
}

@Component({
  selector: 'app-from-inputs',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `{{ agent.value().files.length }} files, {{ agent.messages().length }} messages`,
})
export class FromInputs {
  readonly assistantId = input.required<string>();
  readonly threadId = input.required<string>();
  readonly user = input.required<string>();
  readonly agent = streamResource<ProjectState>({
    assistantId: this.assistantId,
    threadId: this.threadId,
    context: computed(() => ({ user: this.user() })),
  });
}
