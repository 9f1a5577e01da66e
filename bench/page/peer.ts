// The official SDK's engine with ngx-markdown. A token checks one row, and renders one message.
import { ChangeDetectionStrategy, Component, computed, input, signal } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
import { Client, type Message } from '@langchain/langgraph-sdk';
import { StreamOrchestrator } from '@langchain/langgraph-sdk/ui';
import { MarkdownComponent, provideMarkdown } from 'ngx-markdown';
import { followEnd } from './follow-end';

/** Our default. The SDK's is to publish every token, which costs it more. */
const THROTTLE_MS = 16;

@Component({
  selector: 'app-row',
  imports: [MarkdownComponent],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @let one = message();
    @if (one.type === 'human') {
      <p class="question">{{ text() }}</p>
    } @else if (one.type === 'ai') {
      @if (text()) {
        <markdown class="answer" [data]="text()" />
      }
      @for (call of one.tool_calls; track call.id) {
        <details>
          <summary>{{ call.name }}</summary>
          {{ toJson(call.args) }}
        </details>
      }
    } @else {
      <details>
        <summary>Result</summary>
        {{ text() }}
      </details>
    }
  `,
})
class Row {
  readonly message = input.required<Message>();

  protected readonly text = computed(() => String(this.message().content));
  protected readonly toJson = JSON.stringify;
}

@Component({
  selector: 'app-root',
  imports: [Row],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <main>
      <div>
        @for (message of messages(); track message.id) {
          <app-row [message]="message" />
        }
      </div>
    </main>
    <textarea #box (keydown.enter)="send(box); $event.preventDefault()"></textarea>
  `,
})
class App {
  private readonly client = new Client({ apiUrl: location.origin, apiKey: null });
  private readonly engine = new StreamOrchestrator<{ messages: Message[] }>(
    { assistantId: 'agent', throttle: THROTTLE_MS },
    { getClient: () => this.client, getAssistantId: () => 'agent', getMessagesKey: () => 'messages' },
  );
  protected readonly messages = signal<Message[]>([]);

  constructor() {
    this.engine.trackStreamMode('messages-tuple');
    this.engine.subscribe(() => this.messages.set(this.engine.messages));
    this.engine.activate();
    Object.assign(window, { openThread: (id: string) => this.engine.setThreadId(id) });
  }

  protected send(box: HTMLTextAreaElement): void {
    void this.engine.submit({ messages: [{ type: 'human', content: box.value, id: crypto.randomUUID() }] });
    box.value = '';
  }
}

void bootstrapApplication(App, { providers: [provideMarkdown()] }).then(followEnd);
