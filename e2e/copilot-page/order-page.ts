import { ChangeDetectionStrategy, Component, inject, signal } from '@angular/core';
import { pageContext, pageTool } from 'stream-resource/copilot';
import { Assistant, gate } from './assistant';

@Component({
  selector: 'app-order',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `<h1>New order</h1>
    <input #box aria-label="Customer" [value]="customer()" (input)="customer.set(box.value)" />`,
})
export default class OrderPage {
  readonly customer = signal('');

  constructor() {
    const { agent } = inject(Assistant);
    pageContext(agent, 'Customer', this.customer);
    pageTool<{ customer: string }>(agent, {
      name: 'fill_order',
      description: 'Fills the form.',
      inputSchema: { type: 'object', properties: { customer: { type: 'string' } } },
      execute: ({ customer }) => gate('fill_order').then(() => this.customer.set(customer)),
    });
    pageTool(agent, {
      name: 'save_order',
      description: 'Saves the order.',
      confirm: 'Save this order?',
      execute: () => gate('save_order').then(() => 'Saved'),
    });
  }
}
