import { z } from 'zod';

export const PRICES = {
  'Desk lamp': 45,
  'Monitor arm': 89,
  'Office chair': 320,
  'Standing desk': 640,
  Whiteboard: 150,
};
export const PRODUCTS = Object.keys(PRICES) as (keyof typeof PRICES)[];
export const STATUSES = ['Open', 'Shipped', 'Paid', 'Overdue'] as const;
export const MAX_QUANTITY = 999;

/** The form and the agent's tools keep to the same rules. */
export const orderFields = z.object({
  customer: z.string().trim().min(1, 'Enter a customer.'),
  product: z.enum(PRODUCTS),
  quantity: z.int(`Enter a whole number from 1 to ${MAX_QUANTITY}.`).min(1).max(MAX_QUANTITY),
  status: z.enum(STATUSES),
  note: z.string(),
});

export type OrderFields = z.infer<typeof orderFields>;
export type Order = OrderFields & { id: number; euros: number };

export function priceOf({ product, quantity }: OrderFields): number {
  return PRICES[product] * quantity;
}

export function totalOf(orders: Order[]): number {
  return orders.reduce((sum, { euros }) => sum + euros, 0);
}

const SAMPLES = [
  ['Harbour Dental', 'Office chair', 6, 'Open'],
  ['Juniper Books', 'Desk lamp', 14, 'Open'],
  ['Copper Kettle Café', 'Whiteboard', 2, 'Shipped'],
  ['Fjord Design', 'Standing desk', 5, 'Shipped'],
  ['Maple Street School', 'Whiteboard', 12, 'Paid'],
  ['Bluebird Travel', 'Monitor arm', 10, 'Overdue'],
  ['Orchard Legal', 'Office chair', 8, 'Open'],
  ['Tidewater Labs', 'Standing desk', 3, 'Overdue'],
] as const;

export const SAMPLE_ORDERS = SAMPLES.map(([customer, product, quantity, status], index): Order => {
  const fields = { customer, product, quantity, status, note: '' };
  return { id: 1048 - index, ...fields, euros: priceOf(fields) };
});
