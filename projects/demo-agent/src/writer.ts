import { ToolMessage } from '@langchain/core/messages';
import { Command, StateSchema } from '@langchain/langgraph';
import { createDeepAgent } from 'deepagents';
import { createMiddleware, todoListMiddleware, tool, type ToolRuntime } from 'langchain';
import { z } from 'zod';
import { createModel } from './model.js';
import { editorScript, researcherScript, writerScript } from './scripted/writer-script.js';
import { search } from './search.js';

const writeDocument = tool(
  ({ document }, { toolCallId }: ToolRuntime) =>
    new Command({
      update: { document, messages: [new ToolMessage({ content: 'Written.', tool_call_id: toolCallId })] },
    }),
  {
    name: 'write_document',
    description: 'Replace the whole document, which is Markdown.',
    schema: z.object({ document: z.string() }),
  },
);

/** The user edits `document` too, so the model reads it anew at each call. */
const sharedDocument = createMiddleware({
  name: 'SharedDocument',
  stateSchema: new StateSchema({ document: z.string().default('') }),
  tools: [writeDocument],
  wrapModelCall: (request, handler) =>
    handler({
      ...request,
      systemMessage: request.systemMessage.concat(`\n\n<document>\n${request.state.document}\n</document>`),
    }),
});

const searchWeb = tool(async ({ query }, { signal }) => (await search('web', query, signal)).excerpt, {
  name: 'search_web',
  description: 'Get a sample search result.',
  schema: z.object({ query: z.string() }),
});

export const graph = createDeepAgent({
  model: await createModel(writerScript),
  systemPrompt:
    'You and the user edit one document. Plan with write_todos, ask your sub-agents, then call write_document. ' +
    'Keep what the user has written, unless they ask you to change it.',
  middleware: [todoListMiddleware(), sharedDocument],
  subagents: [
    {
      name: 'researcher',
      description: 'Finds facts.',
      systemPrompt: 'Search once, and report in one sentence.',
      model: await createModel(researcherScript),
      tools: [searchWeb],
    },
    {
      name: 'editor',
      description: 'Advises on tone and structure.',
      systemPrompt: 'Give your advice in two sentences.',
      model: await createModel(editorScript),
    },
  ],
});
