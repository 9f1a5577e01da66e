import type { StructuredToolInterface } from '@langchain/core/tools';
import { interrupt } from '@langchain/langgraph';
import { createAgent, dynamicSystemPromptMiddleware, humanInTheLoopMiddleware, tool } from 'langchain';
import { z } from 'zod';
import { recall, remember } from './memories.js';
import { createModel } from './model.js';
import { chartSales, UiState } from './sales.js';
import { chatScript, foodScript, travelScript } from './scripted/chat-script.js';
import type { Script } from './scripted/scripted-model.js';

const getWeather = tool(({ city }) => `It is 21 °C and sunny in ${city}.`, {
  name: 'get_weather',
  description: 'Get sample weather for a city.',
  schema: z.object({ city: z.string() }),
});

const emailSchema = z.object({ to: z.string(), subject: z.string(), body: z.string() });

const sendEmail = tool(({ to, subject }) => `Sent "${subject}" to ${to}.`, {
  name: 'send_email',
  description: 'Send an email. In this demo, nothing leaves the server.',
  schema: emailSchema,
});

// Each call is a task of its own, so several calls in one message pause at several interrupts.
const askUser = tool(({ question, choices }) => `${question} ${interrupt<unknown, string>({ question, choices })}`, {
  name: 'ask_user',
  description: 'Ask the user to pick one of some choices. For several questions, call it several times at once.',
  schema: z.object({ question: z.string(), choices: z.array(z.string()).min(2) }),
});

// A tool without a function interrupts the graph, and the page answers it from `browserTools`.
const getTimeZone = tool({
  name: 'get_time_zone',
  description: "Get the time zone of the user's browser.",
  schema: z.object({}),
});

/** An agent of its own, offered to the main agent as a tool. */
async function specialist(subject: string, script: Script): Promise<StructuredToolInterface> {
  const agent = createAgent({
    name: `${subject}_agent`,
    model: await createModel(script),
    systemPrompt: `You give ${subject} advice in two sentences.`,
  });
  return tool(
    async ({ question }) => {
      const { messages } = await agent.invoke({ messages: [{ role: 'user', content: question }] });
      return messages.at(-1)?.text;
    },
    {
      name: `ask_${subject}_agent`,
      description: `Ask a specialist for ${subject} advice.`,
      schema: z.object({ question: z.string() }),
    },
  );
}

/** What an assistant of this graph can set. */
const contextSchema = z.object({ instructions: z.string().optional() });

const systemPrompt = dynamicSystemPromptMiddleware<z.infer<typeof contextSchema>>(async (_, { context }) =>
  [
    'You are a helpful assistant. Answer in Markdown, and use your tools where they help.',
    `<instructions>${context.instructions ?? ''}</instructions>`,
    `<memories>\n${await recall()}\n</memories>`,
  ].join('\n\n'),
);

export const graph = createAgent({
  model: await createModel(chatScript),
  stateSchema: UiState,
  contextSchema,
  tools: [
    getWeather,
    sendEmail,
    askUser,
    getTimeZone,
    chartSales,
    remember,
    await specialist('travel', travelScript),
    await specialist('food', foodScript),
  ],
  middleware: [
    systemPrompt,
    humanInTheLoopMiddleware({
      interruptOn: {
        send_email: { allowedDecisions: ['approve', 'edit', 'reject'], argsSchema: { ...z.toJSONSchema(emailSchema) } },
      },
    }),
  ],
});
