import { createAgent, summarizationMiddleware, tool } from 'langchain';
import { z } from 'zod';
import { echoReply, model } from './parts.js';

/** Echoes, and calls a tool first for the prompt `add`. From six messages on, all but the last three are summarised. */
export const summarised = createAgent({
  model: model((turn) =>
    turn.prompt === 'add' && !turn.results.length
      ? { toolCalls: [{ name: 'add', args: { a: 2, b: 3 } }] }
      : echoReply(turn),
  ),
  tools: [
    tool(({ a, b }: { a: number; b: number }) => String(a + b), {
      name: 'add',
      description: 'Add two numbers.',
      schema: z.object({ a: z.number(), b: z.number() }),
    }),
  ],
  middleware: [
    summarizationMiddleware({
      model: model(() => ({ text: 'They have been counting.' })),
      trigger: { messages: 6 },
      keep: { messages: 3 },
    }),
  ],
});
