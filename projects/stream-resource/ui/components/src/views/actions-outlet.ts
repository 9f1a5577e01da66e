import { ChangeDetectionStrategy, Component, computed, input } from '@angular/core';
import type { BaseMessage } from 'stream-resource';
import { injectViews } from './find-view';
import { GuardedView } from './guarded-view';

/** The app's own controls in a row of ours: those for `message`, or without one those for the composer. */
@Component({
  selector: 'sr-actions',
  imports: [GuardedView],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @if (view(); as view) {
      <sr-guarded-view [class.composer]="!message()" [view]="view" [context]="{ $implicit: message() }" />
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    :host > sr-guarded-view {
      display: flex;
      flex-wrap: wrap;
      align-items: center;
    }
    .composer {
      min-height: 2.25rem;
    }
  `,
})
export class ActionsOutlet {
  readonly message = input<BaseMessage>();

  private readonly forMessages = injectViews('messageActions');
  private readonly forComposer = injectViews('composerActions');
  protected readonly view = computed(() => {
    const message = this.message();
    return message ? this.forMessages.named(message.type) : this.forComposer.named('');
  });
}
