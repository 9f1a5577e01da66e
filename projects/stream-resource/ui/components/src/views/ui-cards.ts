import { ChangeDetectionStrategy, Component, input } from '@angular/core';
import type { UiMessage } from 'stream-resource';
import { injectViews } from './find-view';
import { GuardedView } from './guarded-view';

/** The UI messages that the app has a view for. */
@Component({
  selector: 'sr-ui-cards',
  imports: [GuardedView],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @for (card of cards(); track card.id) {
      @if (views.any(card.name); as view) {
        <sr-guarded-view [view]="view" [context]="{ $implicit: card.props, name: card.name }" [inputs]="card.props" />
      }
    }
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class UiCards {
  readonly cards = input.required<readonly UiMessage[]>();
  protected readonly views = injectViews('ui');
}
