import { ChangeDetectionStrategy, Component, computed, input, signal } from '@angular/core';
import type { SharedState } from 'stream-resource';
import { ErrorWords, Markdown } from 'stream-resource/ui';
import { Switch } from '../ui/switch';

@Component({
  selector: 'app-document-editor',
  imports: [ErrorWords, Markdown, Switch],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './document-editor.html',
  styles: `
    :host {
      display: flex;
      flex-direction: column;
      gap: 0.75rem;
      padding: 0.85rem 1rem 1rem;
    }
    .sheet {
      flex: 1;
      min-height: 9rem;
      padding: 1rem 1.25rem;
      overflow-y: auto;
      border-radius: var(--radius);
      field-sizing: fixed;
    }
    textarea.sheet {
      font: 0.875rem/1.7 var(--mono);
    }
    pre {
      max-height: 22dvh;
      color: var(--text);
      white-space: pre-wrap;
    }
  `,
})
export class DocumentEditor {
  readonly document = input.required<SharedState<string>>();
  /** An older version shows. Its edits are saved only on request, since that makes it the current one. */
  readonly isOlder = input(false);
  /** Shows in the place of the text. */
  readonly problem = input<string>();

  protected readonly isPreview = signal(false);
  protected readonly saveStatus = computed(() => {
    const document = this.document();
    if (document.isDirty()) return 'Not saved yet';
    return document() ? 'Saved' : '';
  });
}
