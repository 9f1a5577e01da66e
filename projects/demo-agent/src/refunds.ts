import { setTimeout as sleep } from 'node:timers/promises';
import { createAgent, humanInTheLoopMiddleware, tool } from 'langchain';
import { z } from 'zod';
import { createModel } from './model.js';
import { refundsScript } from './scripted/refunds-script.js';

const lookUpOrder = tool(
  async ({ order }, { signal }) => {
    await sleep(500 + (order % 3) * 800, undefined, { signal });
    return `Order ${order} cost ${20 + (order % 80)} euros, and is within the 30 days for a refund.`;
  },
  { name: 'look_up_order', description: 'Get a sample order.', schema: z.object({ order: z.number() }) },
);

const refundSchema = z.object({ order: z.number(), euros: z.number().positive() });

const refund = tool(({ order, euros }) => `Refunded ${euros} euros for order ${order}.`, {
  name: 'refund',
  description: 'Refund an order. In this demo, no money moves.',
  schema: refundSchema,
});

export const graph = createAgent({
  model: await createModel(refundsScript),
  systemPrompt: "Look up the customer's order, and refund it. Then say in one sentence what happened.",
  tools: [lookUpOrder, refund],
  middleware: [
    humanInTheLoopMiddleware({
      interruptOn: {
        refund: { allowedDecisions: ['approve', 'edit', 'reject'], argsSchema: { ...z.toJSONSchema(refundSchema) } },
      },
    }),
  ],
});
