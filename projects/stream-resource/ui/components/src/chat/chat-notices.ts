import {
  afterRenderEffect,
  ChangeDetectionStrategy,
  Component,
  computed,
  inject,
  input,
  linkedSignal,
  NgZone,
  output,
  signal,
} from '@angular/core';
import type { StreamResourceError } from 'stream-resource';
import { untypedRef } from '../shared/agent';
import { injectLabels } from '../shared/chat-ui';
import { Press } from '../shared/events';
import { Icon } from '../shared/icon';
import { IconButton } from '../shared/icon-button';
import { isBadThreadId, isRateLimit, wordsFor } from './error-words';

/** A lost connection or an error, in words for an end user, with Retry. What a developer needs is folded away. */
@Component({
  selector: 'sr-notices',
  imports: [Icon, IconButton, Press],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @if (agent().connection() === 'reconnecting') {
      <div class="sr-notice">
        <p role="alert">{{ agent().runId() ? labels().reconnecting : labels().stillSending }}</p>
      </div>
    }
    @if (shown(); as error) {
      <div class="sr-notice sr-failure">
        <p role="alert">{{ words(error) }}</p>
        @if (canRetry(error)) {
          <button type="button" class="sr-button" data-action="retry" (srPress)="retry(error)">
            {{ error.reason === 'tool-interrupted' ? labels().runAgain : labels().retry }}
          </button>
        } @else {
          <button srIcon="close" [label]="labels().dismiss" (srPress)="dismissed.set(error); acted.emit()"></button>
        }
        <details>
          <summary class="sr-summary">{{ labels().details }}<sr-icon name="expand" /></summary>
          <p class="detail sr-note" dir="auto" tabindex="0">{{ error.message }}</p>
        </details>
      </div>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    .sr-failure {
      row-gap: 0;
      padding-bottom: 0.15em;
    }
    details {
      width: 100%;
    }
    summary {
      width: fit-content;
      margin-top: -0.25em;
    }
    .sr-notice .detail {
      max-height: 20vh;
      margin-bottom: 0.5em;
      overflow-y: auto;
    }
  `,
})
export class ChatNotices {
  /** What `streamResource()` returned. */
  readonly agent = input.required({ transform: untypedRef });
  /** A button that goes away was used, so the focus needs a new home. */
  readonly acted = output();

  protected readonly labels = injectLabels();
  protected readonly dismissed = signal<StreamResourceError | undefined>(undefined);
  protected readonly shown = computed(() =>
    this.agent().error() === this.dismissed() ? undefined : this.agent().error(),
  );
  /** Whether the time that a rate limit named has passed. */
  protected readonly isWaitOver = linkedSignal({ source: this.shown, computation: () => false });
  /** `retry()` also sends an answer that failed, though the user may have changed its card since. */
  private readonly hasCard = computed(() => !!this.agent().interrupt());

  constructor() {
    const zone = inject(NgZone);
    afterRenderEffect((onCleanup) => {
      const error = this.shown();
      if (!error?.retryAfterMs || !isRateLimit(error)) return;
      // Outside the zone, or the app would not be stable until the wait is over.
      const timer = zone.runOutsideAngular(() => setTimeout(() => this.isWaitOver.set(true), error.retryAfterMs));
      onCleanup(() => clearTimeout(timer));
    });
  }

  protected words(error: StreamResourceError): string {
    const labels = this.labels();
    const cause = this.isWaitOver() ? labels.tryAgainNow : wordsFor(error, labels);
    return error.source === 'write' ? `${labels.errorSave} ${cause}` : cause;
  }

  protected retry({ source }: StreamResourceError): void {
    void (this.hasCard() && source === 'restore' ? this.agent().reload() : this.agent().retry());
    this.acted.emit();
  }

  /** After these, `retry()` would repeat something else, do nothing, or fail in the same way. */
  protected canRetry(error: StreamResourceError): boolean {
    const { code, source, reason } = error;
    if (reason === 'tool-interrupted') return true;
    // The card's buttons stand in.
    if (this.hasCard() && (source === 'write' || (source === 'run' && code !== 'graph'))) return false;
    return source !== 'history' && source !== 'call' && reason !== 'already-answered' && !isBadThreadId(error);
  }
}
