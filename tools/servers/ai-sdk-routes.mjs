// A chat server on Vercel's AI SDK. A request that `validateUIMessages()` refuses gets a 422.
// `/ai-sdk/chat` stops a run when its request is aborted. `/ai-sdk/resumable` goes on, and lets a page rejoin.
import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import {
  convertToModelMessages,
  safeValidateUIMessages,
  stepCountIs,
  streamText,
  tool,
  UI_MESSAGE_STREAM_HEADERS,
} from 'ai';
import { z } from 'zod';
import { scriptedModel } from './ai-sdk-model.mjs';

const tools = {
  get_weather: tool({
    inputSchema: z.object({ city: z.string() }),
    execute: ({ city }) => `It is 21 °C and sunny in ${city}.`,
  }),
  send_email: tool({
    inputSchema: z.object({ to: z.string(), subject: z.string() }),
    needsApproval: true,
    execute: ({ to, subject }) => `Sent "${subject}" to ${to}.`,
  }),
  get_time_zone: tool({ inputSchema: z.object({}) }),
};

/** @type {Map<string, number>} */
const takes = new Map();
/**
 * The streams of the resumable runs that are under way, by chat.
 * @type {Map<string, ReadableStream<string>>}
 */
const running = new Map();

/** @type {(request: import('node:http').IncomingMessage, response: import('node:http').ServerResponse) => Promise<void>} */
export async function serveAiSdk(request, response) {
  const [, , route, chatId] = (request.url ?? '').split('/');
  if (request.method === 'GET')
    return route === 'resumable' ? rejoin(chatId ?? '', response) : void response.writeHead(404).end();
  const body = /** @type {{ id: string, messages: unknown }} */ (await json(request));
  const checked = await safeValidateUIMessages({ messages: body.messages, tools: /** @type {never} */ (tools) });
  if (!checked.success) return void response.writeHead(422).end(checked.error.message);
  const question = JSON.stringify([body.id, checked.data.at(-1)?.parts]);
  takes.set(question, (takes.get(question) ?? 0) + 1);
  const abort = new AbortController();
  if (route !== 'resumable') response.on('close', () => abort.abort());
  streamText({
    model: scriptedModel(takes.get(question) ?? 1),
    messages: await convertToModelMessages(checked.data),
    tools,
    stopWhen: stepCountIs(5),
    abortSignal: abort.signal,
    onError: () => undefined,
  }).pipeUIMessageStreamToResponse(response, {
    originalMessages: checked.data,
    generateMessageId: randomUUID,
    sendSources: true,
    onError: (error) => String(error instanceof Error ? error.message : error),
    messageMetadata: ({ part }) => (part.type === 'finish' ? { tokens: part.totalUsage.totalTokens } : undefined),
    async consumeSseStream({ stream }) {
      const [replay, own] = stream.tee();
      if (route === 'resumable') running.set(body.id, replay);
      await own.pipeTo(new WritableStream()).catch(() => undefined);
      running.delete(body.id);
    },
  });
}

/** @type {(chatId: string, response: import('node:http').ServerResponse) => Promise<void>} */
async function rejoin(chatId, response) {
  const [later, replay] = running.get(chatId)?.tee() ?? [];
  if (!later || !replay) return void response.writeHead(204).end();
  running.set(chatId, later);
  response.writeHead(200, UI_MESSAGE_STREAM_HEADERS);
  await replay.pipeTo(new WritableStream({ write: (text) => void response.write(text) }));
  response.end();
}
