import { CurrencyPipe } from '@angular/common';
import { ChangeDetectionStrategy, Component, computed, inject, linkedSignal } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { FormsModule } from '@angular/forms';
import { ActivatedRoute, Router, RouterLink } from '@angular/router';
import { pageContext, pageTool } from 'stream-resource/copilot';
import { z } from 'zod';
import { Icon } from '../ui/icon';
import { Assistant } from './assistant';
import { type OrderFields, orderFields, priceOf, PRODUCTS, STATUSES } from './order';
import { OrderBook } from './order-book';
import { Session } from './session';

const BLANK: OrderFields = { customer: '', product: 'Desk lamp', quantity: 1, status: 'Open', note: '' };

@Component({
  selector: 'app-order-form',
  imports: [CurrencyPipe, FormsModule, Icon, RouterLink],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'stack' },
  templateUrl: './order-form.html',
  styleUrl: './order-form.css',
})
export class OrderForm {
  private readonly book = inject(OrderBook);
  private readonly router = inject(Router);
  private readonly session = inject(Session);
  private readonly params = toSignal(inject(ActivatedRoute).params, { requireSync: true });

  protected readonly products = PRODUCTS;
  protected readonly statuses = STATUSES;
  protected readonly id = computed(() => (this.params()['id'] === 'new' ? 'new' : Number(this.params()['id'])));
  protected readonly saved = computed(() => {
    const id = this.id();
    return id === 'new' ? BLANK : this.book.find(id);
  });
  /** What is not saved yet. It belongs to one order and one user. */
  protected readonly edits = linkedSignal({
    source: () => [this.id(), this.session.userId()],
    computation: (): Partial<OrderFields> => ({}),
  });
  protected readonly draft = computed(() => ({ ...(this.saved() ?? BLANK), ...this.edits() }));
  protected readonly changed = computed(() =>
    orderFields.keyof().options.filter((name) => this.draft()[name] !== (this.saved() ?? BLANK)[name]),
  );
  protected readonly problems = computed(() => {
    const { error } = orderFields.safeParse(this.draft());
    return error && this.changed().length ? z.flattenError(error).fieldErrors : undefined;
  });
  protected readonly euros = computed(() => priceOf(this.draft()));

  constructor() {
    const { agent } = inject(Assistant);
    pageContext(
      agent,
      'The open order',
      computed(() => this.saved() && { ...this.draft(), id: this.id(), euros: this.euros(), unsaved: this.changed() }),
    );
    pageTool(agent, {
      name: 'fill_order',
      description: 'Fills fields of the open form. It saves nothing.',
      inputSchema: orderFields.partial(),
      execute: (fields) => {
        this.fill(fields);
        return 'The form is filled.';
      },
    });
    pageTool(agent, {
      name: 'save_order',
      description: 'Saves the open form.',
      inputSchema: z.object({ id: z.union([z.int(), z.literal('new')]) }),
      confirm: 'Save this order as the form shows it?',
      execute: ({ id }) => {
        // The user may have opened another order, or reloaded the page, while the question waited.
        if (id !== this.id() || !this.saved()) throw new Error(`The form of order ${id} is no longer open.`);
        if (!this.changed().length) throw new Error('The form has no changes to save.');
        const problems = Object.values(this.problems() ?? {}).flat();
        if (problems.length) throw new Error(problems.join(' '));
        return this.save();
      },
    });
  }

  protected fill(fields: Partial<OrderFields>): void {
    this.edits.update((edits) => ({ ...edits, ...fields }));
  }

  protected submit(): void {
    if (this.changed().length && !this.problems()) this.save();
  }

  private save(): string {
    const news = this.book.save(this.id(), orderFields.parse(this.draft()));
    void this.router.navigate(['/orders']);
    return news;
  }
}
