import { BreakpointObserver } from '@angular/cdk/layout';
import { ChangeDetectionStrategy, Component, inject, signal } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { Router, RouterOutlet } from '@angular/router';
import { map } from 'rxjs';
import { pageContext, pageTool } from 'stream-resource/copilot';
import { type ChatSuggestion, Copilot } from 'stream-resource/ui';
import { z } from 'zod';
import { Assistant } from './assistant';
import { PRODUCTS, STATUSES } from './order';
import { OrderBook } from './order-book';
import { Session, USERS } from './session';

const SUGGESTIONS: ChatSuggestion[] = [
  { prompt: 'Set the quantity of order 1042 to 12', description: 'Fills the form, and asks before it saves' },
  { prompt: 'Create an order of 3 desk lamps for Fjord Design', description: 'A new record' },
  { prompt: 'Which orders are overdue?', description: 'Filters the table' },
  { prompt: 'Sum up the selected orders', description: 'Tick some rows first' },
  { prompt: 'Delete the selected orders', description: 'Asks before it deletes' },
];

/** The app's shell. Its tools are on offer on every route, and the table and the form add their own. */
@Component({
  selector: 'app-orders-page',
  imports: [Copilot, RouterOutlet],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './orders-page.html',
  styleUrl: './orders-page.css',
})
export class OrdersPage {
  protected readonly agent = inject(Assistant).agent;
  protected readonly session = inject(Session);
  protected readonly book = inject(OrderBook);
  protected readonly users = USERS;
  protected readonly suggestions = SUGGESTIONS;
  protected readonly isWide = toSignal(
    inject(BreakpointObserver)
      .observe('(min-width: 78rem)')
      .pipe(map(({ matches }) => matches)),
    { requireSync: true },
  );
  protected readonly isOpen = signal(this.isWide());

  constructor() {
    const router = inject(Router);
    const go = async (path: (string | number)[], queryParams = {}): Promise<string> => {
      await router.navigate(['/orders', ...path], { queryParams });
      return `The page is at ${router.url}.`;
    };

    pageContext(this.agent, 'Products', PRODUCTS);
    pageTool(this.agent, {
      name: 'show_orders',
      description: 'Shows the table of all orders, or of those with one status.',
      inputSchema: z.object({ status: z.enum(STATUSES).optional() }),
      execute: ({ status }) => go([], { status }),
    });
    pageTool(this.agent, {
      name: 'open_order',
      description: 'Opens the form of an order, which has tools to fill and save it.',
      inputSchema: z.object({ id: z.int() }),
      execute: ({ id }) => {
        this.book.assertExists(id);
        return go([id]);
      },
    });
    pageTool(this.agent, {
      name: 'new_order',
      description: 'Opens the form for a new order, which has tools to fill and save it.',
      execute: () => go(['new']),
    });
    pageTool(this.agent, {
      name: 'delete_orders',
      description: 'Deletes orders.',
      inputSchema: z.object({ ids: z.array(z.int()).min(1) }),
      confirm: 'Delete these orders? This cannot be undone.',
      execute: ({ ids }) => this.book.delete(ids),
    });
  }
}
