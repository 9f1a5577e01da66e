import { inject, Injectable, linkedSignal, signal } from '@angular/core';
import { takeUntilDestroyed } from '@angular/core/rxjs-interop';
import { fromEvent } from 'rxjs';
import { type Order, type OrderFields, priceOf, SAMPLE_ORDERS } from './order';
import { Session } from './session';

const KEY = 'demo-orders';

/** Stands in for an app's backend. Both users work on the same orders, which the browser keeps. */
@Injectable()
export class OrderBook {
  private readonly stored = signal(read());
  readonly orders = this.stored.asReadonly();
  /** What this user did last, in words. */
  readonly news = linkedSignal({ source: inject(Session).userId, computation: () => '' });

  constructor() {
    fromEvent(window, 'storage')
      .pipe(takeUntilDestroyed())
      .subscribe(() => this.stored.set(read()));
  }

  find(id: number): Order | undefined {
    return this.orders().find((order) => order.id === id);
  }

  assertExists(id: number): void {
    if (!this.find(id)) throw new Error(`There is no order ${id}.`);
  }

  save(idOrNew: number | 'new', fields: OrderFields): string {
    const id = idOrNew === 'new' ? Math.max(...[...SAMPLE_ORDERS, ...this.orders()].map(({ id }) => id)) + 1 : idOrNew;
    const orders = [{ id, ...fields, euros: priceOf(fields) }, ...this.orders().filter((order) => order.id !== id)];
    return this.write(
      orders.sort((a, b) => b.id - a.id),
      `Saved order ${id}.`,
    );
  }

  delete(ids: number[]): string {
    for (const id of ids) this.assertExists(id);
    const rest = this.orders().filter(({ id }) => !ids.includes(id));
    return this.write(rest, `Deleted ${ids.length === 1 ? 'order' : 'orders'} ${ids.join(', ')}.`);
  }

  restoreSamples(): void {
    this.write(SAMPLE_ORDERS, 'Restored the sample orders.');
  }

  private write(orders: Order[], news: string): string {
    localStorage.setItem(KEY, JSON.stringify(orders));
    this.stored.set(orders);
    this.news.set(news);
    return news;
  }
}

function read(): Order[] {
  return (JSON.parse(localStorage.getItem(KEY) ?? 'null') as Order[] | null) ?? SAMPLE_ORDERS;
}
