import { byTurn } from './turn.js';

export const refundsScript = byTurn(({ prompt, results: [found, refunded] }) => {
  const order = Number(/\d+/.exec(prompt)?.[0] ?? 1000);
  if (!found) return { toolCalls: [{ name: 'look_up_order', args: { order } }] };
  if (refunded) return { text: refunded.status === 'error' ? `No refund. ${refunded.text}` : refunded.text };
  const euros = Number(/(\d+) euros/.exec(found.text)?.[1]);
  return { text: found.text, toolCalls: [{ name: 'refund', args: { order, euros } }] };
});
