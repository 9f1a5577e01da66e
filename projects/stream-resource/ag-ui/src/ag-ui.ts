import type { AgentProtocol } from 'stream-resource';
import { defineProtocol, type ProtocolEvent, type ProtocolRun, type ThreadStorage } from 'stream-resource/protocol';
import { requestBody } from './request';
import { Translator } from './translator';

/** Options of `agUi()`. */
export interface AgUiOptions {
  /** Keeps the threads, in place of the page's storage. */
  storage?: ThreadStorage;
  /** Called after `stop()` has aborted the request, for a server whose run goes on without it. */
  cancel?: (run: { threadId: string; runId: string }) => unknown;
  /** Sent as `forwardedProps` with every run. */
  forwardedProps?: Record<string, unknown>;
}

/**
 * Speaks AG-UI in place of LangGraph's API. Runs are posted to `apiUrl` itself, and the browser keeps the threads.
 *
 * ```ts
 * readonly agent = streamResource({ assistantId: 'support', apiUrl: '/agent', protocol: agUi() });
 * ```
 */
export function agUi(options: AgUiOptions = {}): AgentProtocol {
  async function* run(given: ProtocolRun): AsyncGenerator<ProtocolEvent[]> {
    const translator = new Translator(given.earlierRunIds);
    for await (const event of given.request({ body: requestBody(given, options.forwardedProps) })) {
      yield translator.read(event);
    }
  }
  return defineProtocol({
    run,
    cancel: ({ branchId, runId }) => options.cancel?.({ threadId: branchId, runId }),
    // Mastra and Strands never show the model a message that comes with a cancel.
    cancelsInOwnRun: true,
    storage: options.storage,
  });
}
