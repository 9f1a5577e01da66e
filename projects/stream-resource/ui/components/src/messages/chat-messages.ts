import {
  afterRenderEffect,
  ChangeDetectionStrategy,
  Component,
  computed,
  type Signal,
  type ElementRef,
  inject,
  input,
  linkedSignal,
  untracked,
  viewChild,
} from '@angular/core';
import { outputFromObservable } from '@angular/core/rxjs-interop';
import { conversationTurns, uiMessages } from 'stream-resource';
import { PendingInterrupts } from '../interrupts/pending-interrupts';
import { untypedRef } from '../shared/agent';
import { injectLabels } from '../shared/chat-ui';
import { Press } from '../shared/events';
import { Icon } from '../shared/icon';
import { IconButton } from '../shared/icon-button';
import { CHAT_SCOPE, ChatScope } from '../shared/scope';
import { UiCards } from '../views/ui-cards';
import { ChatAnnouncer } from './announcer';
import { FollowScroll } from './follow-scroll';
import { pagesOf, TURNS_PER_PAGE } from './pages';
import { TurnPage } from './turn-page';

/** Enough to fill a screen. Their pages show at once, and older ones follow, one in each task. */
const RECENT_TURNS = 8;

/**
 * The conversation in a scrolling region, with its actions and interrupts. Content with the attribute `srEnd` shows
 * after the last message, and any other while there is none.
 */
@Component({
  selector: 'sr-messages',
  imports: [ChatAnnouncer, FollowScroll, Icon, IconButton, PendingInterrupts, Press, TurnPage, UiCards],
  changeDetection: ChangeDetectionStrategy.OnPush,
  providers: [CHAT_SCOPE],
  templateUrl: './chat-messages.html',
  styleUrl: './chat-messages.css',
})
export class ChatMessages {
  protected readonly scope = inject(ChatScope);

  /** What `streamResource()` returned. */
  readonly agent = input.required({ transform: untypedRef });
  /** The user rated an answer. The buttons show only where this is listened to. */
  readonly feedback = outputFromObservable(this.scope.feedback);

  protected readonly labels = injectLabels();
  private readonly scroll = viewChild.required(FollowScroll);
  private readonly viewport = viewChild.required<ElementRef<HTMLElement>>('viewport');

  private readonly turns = conversationTurns(this.agent);
  protected readonly pages = pagesOf(this.agent, this.turns);
  private readonly cards = uiMessages(this.agent);
  protected readonly looseCards = computed(() => this.cards().filter(({ messageKey }) => !messageKey));

  private readonly firstKey = computed(() => this.turns()[0]?.key);
  protected readonly firstRecent = computed(() =>
    Math.floor(Math.max(this.turns().length - RECENT_TURNS, 0) / TURNS_PER_PAGE),
  );
  protected readonly firstDue = linkedSignal<[string | undefined, number], number>({
    source: () => [this.firstKey(), this.firstRecent()],
    computation: ([key, recent], last) => (last && last.source[0] === key ? Math.min(last.value, recent) : recent),
  });

  /** Input that was not sent comes after the turn in progress. */
  private readonly currentTurn = computed(() =>
    this.turns().findLast(({ question }) => question?.delivery !== 'failed'),
  );
  private readonly lastDelivery = computed(() => this.currentTurn()?.messages.at(-1)?.delivery);
  protected readonly answeringKey = computed(() =>
    this.agent().interrupt() || this.agent().isRunning() ? this.currentTurn()?.key : undefined,
  );
  protected readonly isEmpty = computed(
    () => !this.turns().length && !this.agent().isRunning() && !this.agent().interrupt(),
  );
  protected readonly nextStep: Signal<'working' | 'retry' | 'continue' | undefined> = computed(() => {
    const agent = this.agent();
    if (agent.isRunning()) return this.lastDelivery() === 'streaming' || agent.interrupt() ? undefined : 'working';
    if (agent.isLoading() || agent.error() || agent.interrupt()) return undefined;
    if (this.lastDelivery() === 'stopped' || this.lastDelivery() === 'failed') return 'retry';
    // A write that starts a thread leaves the graph's first node next, with nothing for it to answer.
    return agent.nextNodes().length && !this.isEmpty() ? 'continue' : undefined;
  });

  constructor() {
    const hasTurns = computed(() => !!this.firstKey());
    afterRenderEffect(() => {
      this.agent().threadId();
      if (hasTurns()) untracked(() => this.scrollToEnd());
    });
    afterRenderEffect((onCleanup) => {
      if (!this.firstDue()) return;
      const timer = setTimeout(() => this.firstDue.update((first) => Math.max(first - 1, 0)));
      onCleanup(() => clearTimeout(timer));
    });
  }

  /** Scrolls to the end, and follows the answer from there. */
  scrollToEnd(): void {
    this.scroll().follow();
  }

  focus(): void {
    this.viewport().nativeElement.focus({ preventScroll: true });
  }

  protected goOn(how: 'retry' | 'continue'): void {
    void (how === 'retry' ? this.agent().retry() : this.agent().submit(null));
    this.scope.acted.next();
  }
}
