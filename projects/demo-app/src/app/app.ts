import { afterEveryRender, ChangeDetectionStrategy, Component, DOCUMENT, inject, signal } from '@angular/core';
import { RouterLink, RouterLinkActive, RouterOutlet } from '@angular/router';
import { HAS_ORDERS, MODEL_NOTE } from './settings';

@Component({
  selector: 'app-root',
  imports: [RouterLink, RouterLinkActive, RouterOutlet],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <header>
      <a class="skip" href="#" (click)="skip($event)">Skip to the {{ messageBox() ? 'message box' : 'content' }}</a>
      <span class="brand row"><img src="favicon.svg" alt="" width="24" height="24" />stream-resource</span>
      <nav aria-label="Pages">
        <a routerLink="/chat" routerLinkActive ariaCurrentWhenActive="page">Chat</a>
        @if (hasOrders) {
          <a routerLink="/orders" routerLinkActive ariaCurrentWhenActive="page">Orders</a>
        }
        <a routerLink="/canvas" routerLinkActive ariaCurrentWhenActive="page">Canvas</a>
        <a routerLink="/inbox" routerLinkActive ariaCurrentWhenActive="page">Inbox</a>
        <a routerLink="/research" routerLinkActive ariaCurrentWhenActive="page">Research</a>
        <a routerLink="/time-travel" routerLinkActive ariaCurrentWhenActive="page">Time travel</a>
      </nav>
      <span class="model truncate">{{ modelNote }}</span>
    </header>
    <router-outlet />
  `,
  styles: `
    :host {
      display: grid;
      grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
      height: 100dvh;
    }
    router-outlet {
      display: none;
    }
    header {
      display: grid;
      grid-template-columns: 1fr auto 1fr;
      align-items: center;
      gap: 0.4rem 1rem;
      padding: 0.55rem 1rem;
      border-bottom: 1px solid var(--line);
    }
    .brand {
      font-weight: 700;
      white-space: nowrap;
    }
    nav {
      display: flex;
      gap: 0.25rem;
    }
    a {
      flex: 1 1 auto;
      padding: 0.35rem 0.9rem;
      border-radius: 0.5rem;
      color: var(--muted);
      font-weight: 500;
      text-align: center;
      text-decoration: none;
      white-space: nowrap;
    }
    a:hover {
      background: var(--hover);
    }
    a[aria-current] {
      background: var(--accent-soft);
      color: var(--accent);
    }
    .skip {
      position: absolute;
      z-index: 1;
      inset: 0.4rem auto auto 0.5rem;
      background: var(--panel);
      color: var(--text);
    }
    .skip:not(:focus) {
      translate: 0 -200%;
    }
    .model {
      justify-self: end;
      max-width: 100%;
      padding: 0.15rem 0.65rem;
      border-radius: 1rem;
      background: var(--warn-soft);
      color: var(--warn);
      font-size: 0.8125rem;
    }
    @media (width < 52rem) {
      header {
        grid-template-columns: auto minmax(0, 1fr);
      }
      nav {
        grid-area: 2 / span 2;
        flex-wrap: wrap;
        gap: 0;
      }
      a {
        padding-inline: 0.2rem;
        font-size: 0.8125rem;
      }
    }
  `,
})
export class App {
  protected readonly modelNote = MODEL_NOTE;
  protected readonly hasOrders = HAS_ORDERS;
  protected readonly messageBox = signal<HTMLElement | null>(null);

  private readonly document = inject(DOCUMENT);

  constructor() {
    afterEveryRender(() =>
      this.messageBox.set(this.document.querySelector<HTMLElement>('main sr-chat sr-composer textarea')),
    );
  }

  protected skip(event: Event): void {
    event.preventDefault();
    const target = this.messageBox() ?? this.document.querySelector('main');
    if (target && !this.messageBox()) target.tabIndex = -1;
    target?.focus();
  }
}
