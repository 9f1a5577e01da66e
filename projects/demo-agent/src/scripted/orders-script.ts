import type { BaseMessage } from '@langchain/core/messages';
import type { Reply, Script } from './scripted-model.js';
import { byTurn, tagged, type Turn } from './turn.js';

interface Order {
  id: number;
  customer: string;
  euros: number;
}

/** What the Orders page gives to `pageContext()`, by description. */
interface Page {
  'Orders in the table'?: Order[];
  'Selected orders'?: Order[];
  'The open order'?: { id: number | 'new' };
  Products?: string[];
}

const STATUSES = ['Open', 'Shipped', 'Paid', 'Overdue'];
const HELP =
  'I follow a script. Try "Which orders are overdue?", "Sum up the selected orders", "Mark order 1043 as paid", ' +
  '"Set the quantity of order 1042 to 12", "Create an order of 3 desk lamps for Fjord Design" or "Delete order 1041".';

export const ordersScript: Script = (messages) => byTurn((turn) => answer(turn, pageIn(messages)))(messages);

function answer({ prompt, results }: Turn, page: Page): Reply {
  const last = results.at(-1);
  if (last?.status === 'error') {
    return { text: `I stopped there. ${(JSON.parse(last.text) as { error: string }).error}` };
  }
  if (last?.name === 'save_order' || last?.name === 'delete_orders') return { text: last.text };

  const named = [...prompt.matchAll(/(?:orders? |#|and |, )(\d{4})\b/gi)].map(([, id]) => Number(id));
  const selected = page['Selected orders'] ?? [];
  const openId = page['The open order']?.id;
  const ids = named.length ? named : openId ? [openId] : selected.map(({ id }) => id);
  const fields = fieldsIn(prompt, page);
  const nextStep = (steps: Reply[]): Reply => steps[results.length] ?? { text: HELP };

  if (/\b(delete|remove)\b/i.test(prompt)) {
    return ids.length ? call('delete_orders', { ids }) : { text: 'Select the orders to delete, or name one.' };
  }
  if (/\b(create|new)\b/i.test(prompt)) {
    return nextStep([call('new_order'), call('fill_order', fields), call('save_order', { id: 'new' })]);
  }
  if (/\b(set|change|mark)\b/i.test(prompt) && Object.keys(fields).length) {
    const [id] = ids;
    if (ids.length !== 1) return { text: 'Select one order to change, or name it.' };
    // The form of a new order is on screen already, and has no number to open it by.
    const opening = id === 'new' ? [] : [call('open_order', { id })];
    return nextStep([...opening, call('fill_order', fields), call('save_order', { id })]);
  }
  if (/\bselect/i.test(prompt)) {
    return { text: selected.length ? summary(selected, 'selected') : 'No order is selected. Tick some rows first.' };
  }
  if (named.length) return nextStep([call('open_order', { id: named[0] }), { text: `Order ${named[0]} is open.` }]);
  if (/\borders\b/i.test(prompt)) {
    const text = summary(page['Orders in the table'] ?? [], fields.status?.toLowerCase() ?? 'listed');
    return nextStep([call('show_orders', { status: fields.status }), { text }]);
  }
  return { text: HELP };
}

function fieldsIn(prompt: string, page: Page): Record<string, unknown> & { status?: string } {
  const isNamed = (word: string): boolean => new RegExp(`\\b${word}s?\\b`, 'i').test(prompt);
  const quantity = /(?:quantity\b.*\bto|order of) (-?\d+)/i.exec(prompt)?.[1];
  const fields = {
    customer: /(?:\bfor|customer\b.*\bto) (?!order\b)(.+?)\.?$/i.exec(prompt)?.[1],
    product: page.Products?.find(isNamed),
    quantity: quantity && Number(quantity),
    status: STATUSES.findLast(isNamed),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

function call(name: string, args: Record<string, unknown> = {}): Reply {
  return { toolCalls: [{ name, args }] };
}

function summary(orders: Order[], kind: string): string {
  const money = (euros: number): string => `€${euros.toLocaleString('en')}`;
  const total = money(orders.reduce((sum, { euros }) => sum + euros, 0));
  const rows = orders.map(({ id, customer, euros }) => `- [${id}](/orders/${id}), ${customer}: ${money(euros)}`);
  return `${orders.length} ${orders.length === 1 ? 'order is' : 'orders are'} ${kind}, worth **${total}**.\n\n${rows.join('\n')}`;
}

/** The middleware puts its note before the user's last message. */
function pageIn(messages: BaseMessage[]): Page {
  const note = messages[messages.findLastIndex(({ type }) => type === 'human') - 1]?.text ?? '';
  const facts = JSON.parse(tagged(note, 'page_context') || '[]') as { description: string; value: string }[];
  return Object.fromEntries(facts.map(({ description, value }) => [description, JSON.parse(value)]));
}
