import type { AgentProtocol, StreamResourceError } from 'stream-resource';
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
export function agUi({ cancel, forwardedProps, storage }: AgUiOptions = {}): AgentProtocol {
  /** @param isAskedFor Tells the run from the earlier ones that a server may replay first. */
  async function* read(
    run: ProtocolRun,
    url: string,
    isAskedFor: (runId: unknown) => boolean,
  ): AsyncGenerator<ProtocolEvent[]> {
    const translator = new Translator(isAskedFor);
    for await (const event of run.request({ url, body: requestBody(run, forwardedProps) }))
      yield translator.read(event);
  }
  return defineProtocol({
    // Some servers give a run an id of their own.
    run: (run) => read(run, run.apiUrl, (runId) => !run.earlierRunIds.includes(runId as string)),
    async *rejoin(run) {
      const url = copilotKitRoute(run.apiUrl, 'connect');
      if (url) yield* read(run, url, (runId) => runId === run.runId);
    },
    cancel({ apiUrl, branchId: threadId, runId, send }) {
      const url = copilotKitRoute(apiUrl, `stop/${encodeURIComponent(threadId)}`);
      return cancel ? cancel({ threadId, runId }) : url && send({ url }).catch(unlessMissing);
    },
    // Mastra and Strands never show the model a message that comes with a cancel.
    cancelsInOwnRun: true,
    storage,
  });
}

/** CopilotKit's runtime takes runs at `<base>/agent/<id>/run`, and has further routes beside that. */
function copilotKitRoute(apiUrl: string, route: string): string | undefined {
  const [, agent, query] = /^([^?]*\/agent\/[^/?]+\/)run(\?.*)?$/.exec(apiUrl) ?? [];
  return agent && agent + route + (query ?? '');
}

/** Another server may have an address of the same form, and a proxy may forward only the runs. */
function unlessMissing(error: StreamResourceError): void {
  if (error.reason !== 'wrong-server') throw error;
}
