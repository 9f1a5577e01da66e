import { type AgentProtocol, type StreamEvent, StreamResourceError } from 'stream-resource';
import { defineProtocol, type ProtocolEvent, type ProtocolRun, type ThreadStorage } from 'stream-resource/protocol';
import { Translator } from './translator';
import { toUiMessages } from './ui-messages';
import { type Chunk, isRecord, type Json } from './wire';

/** Options of `aiSdk()`. */
export interface AiSdkOptions {
  /** Further fields of every request's body. */
  body?: Record<string, unknown>;
  /** Called after `stop()` has aborted the request, for a server whose run goes on without it. */
  cancel?: (run: { threadId: string }) => unknown;
  /** Keeps the threads, in place of the page's storage. */
  storage?: ThreadStorage;
}

const USE_AG_UI = "It looks like AG-UI's, so set protocol to agUi().";

/**
 * Speaks the UI message stream of Vercel's AI SDK. Runs are posted to `apiUrl` itself, and the browser keeps the threads.
 *
 * ```ts
 * readonly agent = streamResource({ assistantId: 'chat', apiUrl: '/api/chat', protocol: aiSdk() });
 * ```
 */
export function aiSdk({ body, cancel, storage }: AiSdkOptions = {}): AgentProtocol {
  return defineProtocol({
    run: (run) => read(run, run.request({ body: { ...body, ...requestBody(run) } }), true),
    rejoin(run) {
      const url = run.apiUrl.replace(/\/*(\?|$)/, (_, query) => `/${encodeURIComponent(run.threadId)}/stream${query}`);
      return read(run, run.request({ method: 'GET', url }), false);
    },
    cancel: ({ threadId }) => cancel?.({ threadId }),
    storage,
  });
}

/** The SDK has no fields for the page's state, tools and context, so a server may read these or leave them. */
function requestBody({ threadId, answers, isRepeat, state, tools, context, ...run }: ProtocolRun): Json {
  const messages = toUiMessages(run.messages, answers);
  const last = messages.at(-1);
  const continues = last?.role === 'assistant';
  return {
    ...(isRecord(state) && Object.keys(state).length > 0 && { state }),
    ...(tools.length && { tools: Object.fromEntries(tools.map(({ name, ...tool }) => [name, tool])) }),
    ...(context.length && { context }),
    id: threadId,
    messages,
    trigger: isRepeat && !continues ? 'regenerate-message' : 'submit-message',
    messageId: continues ? last.id : undefined,
  };
}

/** @param mustAnswer An empty response is an error. To a rejoin, it says that nothing is running. */
async function* read(
  run: ProtocolRun,
  events: AsyncIterable<StreamEvent>,
  mustAnswer: boolean,
): AsyncGenerator<ProtocolEvent[]> {
  let translator = new Translator(run);
  const chunks: Chunk[] = [];
  try {
    for await (const event of events) {
      if (event.data === '[DONE]') return yield [...(chunks.length ? [] : translator.start()), ...translator.finish()];
      const chunk = chunkOf(event, !chunks.length);
      if (chunk.type === 'error') return yield [{ type: 'error', message: String(chunk['errorText']), cause: chunk }];
      if (chunk.type !== 'reset-step') {
        yield chunks.push(chunk) === 1 ? [...translator.start(), ...translator.read(chunk)] : translator.read(chunk);
        continue;
      }
      // The server tries the step again, so the run is told anew up to that step's start.
      chunks.length = chunks.findLastIndex(({ type }) => type === 'start-step') + 1;
      translator = new Translator(run);
      yield [{ type: 'restart' }, ...translator.start(), ...chunks.flatMap((earlier) => translator.read(earlier))];
    }
  } catch (problem) {
    throw withHint(problem);
  }
  // Some servers in other languages send no [DONE].
  if (chunks.findLast(({ type }) => type === 'start' || type === 'finish')?.type === 'finish')
    yield translator.finish();
  else if (mustAnswer && !chunks.length) {
    throw new StreamResourceError(
      'protocol',
      'The server sent no events. It needs to answer with toUIMessageStreamResponse().',
    );
  }
}

function chunkOf({ event, data }: StreamEvent, isFirst: boolean): Chunk {
  const type = isRecord(data) ? data['type'] : undefined;
  const isAgUi = isFirst && /^RUN_/.test(String(type));
  if (typeof type === 'string' && !isAgUi) return data as Chunk;
  const hint =
    event === 'metadata' ? 'If apiUrl is a LangGraph server, remove the protocol option.' : isAgUi ? USE_AG_UI : '';
  throw new StreamResourceError(
    'protocol',
    `The server sent something that is no part of a UI message. ${hint}`.trim(),
  );
}

/** An AG-UI server refuses the request for the fields that it lacks. */
function withHint(problem: unknown): unknown {
  const isAgUi = problem instanceof StreamResourceError && problem.status && /\b(runId|run_id)\b/.test(problem.message);
  if (!isAgUi) return problem;
  return new StreamResourceError(problem.code, `${problem.message} ${USE_AG_UI}`, {
    ...problem,
    reason: 'wrong-server',
  });
}
