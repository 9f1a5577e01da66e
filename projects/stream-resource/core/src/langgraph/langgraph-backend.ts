import {
  type Backend,
  isRecord,
  type OnThread,
  type PreparedRun,
  type RunSpec,
  type StreamResourceError,
  type StreamTransport,
  type ThreadDetails,
  type Values,
} from 'stream-resource/internal';
import { explainNoState, missingMember, parseState, threadMetadata } from 'stream-resource/internal/client';
import { type Client, clientOf } from './client';
import { findLineage } from './lineage';
import { withNewerModes } from './newer-modes';
import { type OpenRun, withOneContext } from './one-context';
import { findStandstill, reviewPause } from './paused-state';
import { withPythonFork } from './python-forks';
import { withPythonMessages } from './python-messages';
import { replayOf } from './replay';
import { runBody, type RunTarget } from './run-body';
import { LangGraphReader } from './run-reader';
import { cancelRun, findRun, oldestFirst, parseRun, RUN_LIST_LIMIT, visibleActiveRuns } from './runs';
import { mayForkStick } from './sticky-fork';
import { createThread, writeState } from './threads';

/** The member of the transport that each of the backend's needs. */
const NEEDS: { [Name in keyof Backend]?: keyof StreamTransport } = {
  createThread: 'createThread',
  nameThread: 'updateThread',
  join: 'joinStream',
  getRun: 'getRun',
  activeRuns: 'listRuns',
  findRun: 'listRuns',
  allRuns: 'listRuns',
  activity: 'searchThreads',
  cancel: 'cancelRun',
  snapshot: 'getState',
  history: 'getHistory',
  write: 'updateState',
  graph: 'getGraph',
};

/** LangGraph's API as a `Backend`, which can do as much as the transport can. */
export function createLangGraphBackend(transport: StreamTransport, target: RunTarget): Backend {
  const { assistantId, messagesKey } = target;
  const client = (request: OnThread): Client => clientOf(transport, request);
  const metadataOf = ({ messages, metadata }: ThreadDetails): Values => threadMetadata(assistantId, messages, metadata);
  const oneContext = withOneContext();
  const newerModes = withNewerModes(target.toolProgress);

  async function prepare({ spec, ...request }: OnThread & { spec: RunSpec }): Promise<PreparedRun> {
    const body = withPythonFork(runBody(target, spec), spec);
    if (await mayForkStick(client(request), spec, !!transport.getState)) {
      body.config.configurable = { checkpoint_id: '', ...body.config.configurable };
    }
    return {
      open(opening) {
        const open: OpenRun = (sent) => transport.stream({ threadId: request.threadId, ...opening, body: sent });
        return oneContext(newerModes(open), spec)(body);
      },
      reader: new LangGraphReader(messagesKey, body.stream_mode.includes('updates')),
    };
  }

  async function nameThread(request: OnThread & ThreadDetails): Promise<void> {
    const metadata = metadataOf(request);
    // Creating a thread that exists answers with that thread, on a route that every proxy lets through.
    const thread = await client(request)('createThread', { metadata });
    if (metadata['title'] && isRecord(thread) && (thread['metadata'] as Values | null)?.['title'] === undefined) {
      await client(request)('updateThread', { metadata: { title: metadata['title'] } });
    }
  }

  async function isStalled(request: OnThread & { runId: string }): Promise<boolean> {
    const events = await replayOf(transport, request)(request.runId, () => false);
    return events === 0 && (await client(request)('getRun', request)).status === 'running';
  }

  const backend: Backend = {
    prepare,
    isStalled,
    nameThread,
    createThread: (request) => createThread(client(request), metadataOf(request)).catch(suggestAgUi),
    join: ({ position, ...request }) => transport.joinStream!({ ...request, lastEventId: position }),
    reader: (runId, from) => new LangGraphReader(messagesKey, true, { runId, from }),
    getRun: (request) => client(request)('getRun', request).then(parseRun),
    activeRuns: (request) => visibleActiveRuns(client(request)),
    findRun: (request) => findRun(client(request), request.key),
    allRuns: async (request) => oldestFirst(await client(request)('listRuns', { limit: RUN_LIST_LIMIT })).map(parseRun),
    activity: async ({ ids, limit, signal }) =>
      (await transport.searchThreads!({ ids, limit, signal, metadata: {}, offset: 0 })).map(
        ({ thread_id: id, status, updated_at }) => ({ id, version: status + updated_at, isBusy: status === 'busy' }),
      ),
    cancel: (request) => cancelRun(client(request), request.runId, request.action),
    snapshot: (request) => client(request)('getState', request).then(parseState, explainNoState),
    review: (request) => reviewPause(client(request), replayOf(transport, request), request.snapshot, request.pending),
    standstill: (request) => findStandstill(client(request), request.snapshot),
    history: async ({ runId, ...request }) =>
      (await client(request)('getHistory', runId ? { ...request, metadata: { run_id: runId } } : request)).map(
        parseState,
      ),
    lineage: (request) => findLineage(client(request)),
    write: (request) =>
      writeState(client(request), assistantId, { ...request, values: withPythonMessages(request.values, messagesKey) }),
    graph: (request) => client(request)('getGraph', { assistantId }),
    lacks: (member) => missingMember(NEEDS[member] ?? member),
  };
  for (const [name, member] of Object.entries(NEEDS)) if (!transport[member]) delete backend[name as 'join'];
  return backend;
}

/** Creating the thread is the first request, which a server of that protocol does not know or cannot read. */
function suggestAgUi(error: StreamResourceError): never {
  if (ngDevMode && [400, 404, 405, 422].includes(error.status!) && !/UUID as|assistantId|agUi/.test(error.message)) {
    error.message += ' If this is an AG-UI server, set the protocol option to agUi().';
  }
  throw error;
}
