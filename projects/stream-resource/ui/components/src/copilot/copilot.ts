import {
  afterNextRender,
  afterRenderEffect,
  ChangeDetectionStrategy,
  Component,
  computed,
  type Signal,
  DestroyRef,
  DOCUMENT,
  type ElementRef,
  inject,
  Injector,
  input,
  type InputSignal,
  linkedSignal,
  model,
  signal,
  untracked,
  viewChild,
} from '@angular/core';
import { Chat } from '../chat/chat';
import { ChatInputs } from '../chat/chat-inputs';
import { injectLabels } from '../shared/chat-ui';
import { Icon } from '../shared/icon';
import { IconButton } from '../shared/icon-button';
import { CHAT_SCOPE } from '../shared/scope';
import { CopilotThreads } from './copilot-threads';
import { unseenIn } from './unseen';

/** A phone, upright or on its side. */
const SMALL_SCREEN = '(max-width: 40rem), (pointer: coarse) and (max-height: 30rem)';

/**
 * An assistant beside the page: a launcher, and a panel with the chat and the user's threads. Put it outside the
 * `<router-outlet>`. It takes the inputs and the templates of `<sr-chat>`.
 *
 * ```html
 * <sr-copilot [agent]="agent" />
 * ```
 */
@Component({
  selector: 'sr-copilot',
  imports: [Chat, CopilotThreads, Icon, IconButton],
  changeDetection: ChangeDetectionStrategy.OnPush,
  providers: [CHAT_SCOPE],
  host: { '[attr.data-layout]': 'layout()' },
  templateUrl: './copilot.html',
  styleUrl: './copilot.css',
})
export class Copilot extends ChatInputs {
  readonly open = model(false);
  /** `docked` takes the height of the window, and the page makes room for it. On a phone both fill the screen. */
  readonly mode: InputSignal<'popup' | 'docked'> = input<'popup' | 'docked'>('popup');
  /** Default: the label `copilot`. */
  readonly heading = input<string>();
  /** Whether it offers the user's earlier threads. */
  readonly showThreads = input(true);

  protected readonly labels = injectLabels();
  private readonly document = inject(DOCUMENT);
  private readonly injector = inject(Injector);
  private readonly panel = viewChild.required<ElementRef<HTMLDialogElement>>('panel');
  private readonly launcher = viewChild.required<ElementRef<HTMLElement>>('launcher');
  private readonly chat = viewChild(Chat);

  private readonly isSmall = signal(false);
  protected readonly layout: Signal<'popup' | 'docked' | 'full'> = computed(() =>
    this.isSmall() ? 'full' : this.mode(),
  );
  protected readonly name = computed(() => this.heading() ?? this.labels().copilot);
  protected readonly unseen = unseenIn(this.agent, this.open);
  /** The chat is made when it first shows, and then stays, so that closing the panel loses no half-filled form. */
  protected readonly wasOpened = linkedSignal<boolean, boolean>({
    source: this.open,
    computation: (isOpen, last) => isOpen || !!last?.value,
  });
  protected readonly isListing = linkedSignal({
    source: () => [this.open(), this.agent().userKey()],
    computation: () => false,
  });

  constructor() {
    super();
    const destroyRef = inject(DestroyRef);
    afterNextRender(() => {
      const query = this.document.defaultView?.matchMedia?.(SMALL_SCREEN);
      if (!query) return;
      this.isSmall.set(query.matches);
      query.onchange = () => {
        // The panel is shown anew, which moves the focus. That must not happen to a user who zooms in.
        const focused = this.document.activeElement as HTMLElement | null;
        this.isSmall.set(query.matches);
        afterNextRender({ read: () => focused?.focus() }, { injector: this.injector });
      };
      destroyRef.onDestroy(() => (query.onchange = null));
    });
    afterRenderEffect((onCleanup) => {
      if (this.open()) onCleanup(this.show(this.layout()));
    });
    // A panel that is open when the page loads does not take the focus.
    let wasOpen: boolean | undefined;
    afterRenderEffect(() => {
      const isOpen = this.open();
      if (wasOpen === !isOpen) untracked(() => (isOpen ? this.chat()?.refocus() : this.returnFocus()));
      wasOpen = isOpen;
    });
  }

  protected newChat(): void {
    this.agent().switchThread(null);
    this.showChat();
  }

  protected showChat(): void {
    this.isListing.set(false);
    afterNextRender(() => this.chat()?.refocus(), { injector: this.injector });
  }

  /** An editor or a form that uses the key prevents its default. */
  protected onEscape(event: Event): void {
    if (event.defaultPrevented || (event as KeyboardEvent).isComposing) return;
    event.preventDefault();
    if (this.isListing()) this.showChat();
    else this.open.set(false);
  }

  /** Returns what hides it again. Only a panel that covers the page is modal: beside it, the user goes on working. */
  private show(layout: string): () => void {
    const panel = this.panel().nativeElement;
    if (layout === 'full') {
      panel.showModal();
      return () => panel.close();
    }
    const { style } = this.document.documentElement;
    const { paddingInlineEnd } = style;
    panel.open = true;
    if (layout === 'docked') style.paddingInlineEnd = 'var(--sr-copilot-width, 26rem)';
    return () => {
      panel.open = false;
      style.paddingInlineEnd = paddingInlineEnd;
    };
  }

  /** The focus stays where it is if the user was at work in the page. */
  private returnFocus(): void {
    const { activeElement, body } = this.document;
    if (activeElement === body || this.panel().nativeElement.contains(activeElement))
      this.launcher().nativeElement.focus();
  }
}
