import { createAgent, tool } from 'langchain';
import { z } from 'zod';
import type { Reply } from '../src/scripted/scripted-model.js';
import type { Turn } from '../src/scripted/turn.js';
import { knob, model, pause } from './parts.js';

/** Makes the calls, then reports their results. */
function calling(calls: () => NonNullable<Reply['toolCalls']>): ReturnType<typeof model> {
  return model(({ results }: Turn) =>
    results.length > 0 ? { text: results.map(({ text }) => text).join(' | ') } : { toolCalls: calls() },
  );
}

const search = tool(
  async function* ({ query }: { query: string }) {
    for (const percent of [50, 100]) {
      yield { percent };
      await pause(knob('stepMs', 20));
    }
    return `Found ${query}`;
  },
  { name: 'search', description: 'Search.', schema: z.object({ query: z.string() }) },
);

const publish = tool(({ title }: { title: string }) => `Published ${title}`, {
  name: 'publish',
  description: 'Publish.',
  schema: z.object({ title: z.string() }),
});

const searching = (): ReturnType<typeof model> => calling(() => [{ name: 'search', args: { query: 'tides' } }]);

export const progress = createAgent({ model: searching(), tools: [search] });

/**
 * Hands the same task to each sub-agent in `team` at once, so that only the server can say which call one serves.
 * The package is imported on use, as it would slow every start of the server.
 */
export async function deep(): Promise<unknown> {
  const { createDeepAgent } = await import('deepagents');
  return createDeepAgent({
    model: calling(() =>
      knob('team', ['researcher', 'writer']).map((subagent_type) => ({
        name: 'task',
        args: { description: 'Cover the tides.', subagent_type },
      })),
    ),
    subagents: [
      { name: 'researcher', description: 'Searches.', systemPrompt: 'Search.', model: searching(), tools: [search] },
      {
        name: 'writer',
        description: 'Publishes.',
        systemPrompt: 'Publish.',
        model: calling(() => [{ name: 'publish', args: { title: 'Tides' } }]),
        tools: [publish],
        interruptOn: { publish: true },
      },
    ],
  });
}
