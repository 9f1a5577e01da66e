import { ChangeDetectionStrategy, Component, computed, inject } from '@angular/core';
import { Router } from '@angular/router';
import { assistantsResource } from 'stream-resource/assistants';
import { CHAT_ASSISTANT, IS_OWN_SERVER } from '../settings';
import { chosenAssistant } from './chat-agent';

/** Puts the choice in the URL. It shows nothing on a server that lists no other assistant. */
@Component({
  selector: 'app-assistant-picker',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @if (choices().length > 1) {
      <select #select class="button" aria-label="Assistant" (change)="choose(select.value)">
        @for (choice of choices(); track choice.id) {
          <option [value]="choice.id" [selected]="choice.id === chosen()">{{ choice.name }}</option>
        }
      </select>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    select {
      max-width: min(14rem, 36vw);
      padding-inline: 0.5rem;
    }
  `,
})
export class AssistantPicker {
  private readonly router = inject(Router);
  private readonly list = assistantsResource({ graphId: IS_OWN_SERVER ? undefined : CHAT_ASSISTANT });

  protected readonly chosen = chosenAssistant();
  protected readonly choices = computed(() =>
    this.list.assistants().map(({ id, graphId, name, metadata }) =>
      // The server makes one assistant for each graph, which the graph's name also reaches.
      metadata['created_by'] === 'system' && id !== this.chosen()
        ? { id: graphId, name: IS_OWN_SERVER ? name : 'General' }
        : { id, name },
    ),
  );

  protected choose(assistant: string): void {
    void this.router.navigate([], { queryParams: { assistant, thread: null }, queryParamsHandling: 'merge' });
  }
}
