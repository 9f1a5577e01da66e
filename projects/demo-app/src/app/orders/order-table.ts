import { CurrencyPipe } from '@angular/common';
import { ChangeDetectionStrategy, Component, computed, inject, linkedSignal } from '@angular/core';
import { RouterLink } from '@angular/router';
import { pageContext } from 'stream-resource/copilot';
import { Icon } from '../ui/icon';
import { queryParam } from '../ui/query-param';
import { Assistant } from './assistant';
import { type Order, STATUSES, totalOf } from './order';
import { OrderBook } from './order-book';
import { Session } from './session';

@Component({
  selector: 'app-order-table',
  imports: [CurrencyPipe, Icon, RouterLink],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'stack' },
  templateUrl: './order-table.html',
  styleUrl: './order-table.css',
})
export class OrderTable {
  protected readonly book = inject(OrderBook);
  protected readonly status = queryParam('status');
  private readonly ticked = linkedSignal({ source: inject(Session).userId, computation: (): number[] => [] });

  protected readonly rows = computed(() => this.withStatus(this.status()));
  /** A ticked row that the filter hides is left out, so nothing acts on a row that the user cannot see. */
  protected readonly selected = computed(() => this.rows().filter(({ id }) => this.ticked().includes(id)));
  protected readonly filters = computed(() =>
    [null, ...STATUSES].map((status) => {
      const orders = this.withStatus(status);
      return { status, count: orders.length, euros: totalOf(orders) };
    }),
  );

  constructor() {
    const { agent } = inject(Assistant);
    pageContext(agent, 'Orders in the table', this.rows);
    pageContext(agent, 'Selected orders', this.selected);
  }

  protected tick(orders: Order[], isTicked: boolean): void {
    const ids = orders.map(({ id }) => id);
    this.ticked.update((ticked) => [...ticked.filter((id) => !ids.includes(id)), ...(isTicked ? ids : [])]);
  }

  protected deleteSelected(): void {
    const ids = this.selected().map(({ id }) => id);
    if (ids.length && confirm(`Delete ${ids.join(', ')}? This cannot be undone.`)) this.book.delete(ids);
  }

  private withStatus(status: string | null): Order[] {
    return this.book.orders().filter((order) => !status || order.status === status);
  }
}
