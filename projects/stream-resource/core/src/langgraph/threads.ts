// Creating a thread and writing to it, where Python servers refuse in ways of their own.
import {
  advise,
  type BackendRequests,
  isRecord,
  type OnThread,
  StreamResourceError,
  toStreamError,
  type Values,
} from 'stream-resource/internal';
import type { Client } from './client';

type Write = Omit<Parameters<Required<BackendRequests>['write']>[0], keyof OnThread>;

/** The request lets an existing thread be, so a conflict means one that auth handlers hide from this user. */
export function createThread(client: Client, metadata: Values): Promise<unknown> {
  return client('createThread', { metadata }).catch((cause) => {
    if (toStreamError(cause).status !== 409) throw cause;
    const message = advise("The thread's id belongs to another user.", ngDevMode && 'Call switchThread(null).');
    throw new StreamResourceError('auth', message, { status: 409, cause });
  });
}

/** Only `graph_id` ties a thread to its graph before the first run, and an assistant's UUID does not give it. */
export async function writeState(client: Client, assistantId: string, write: Write): Promise<unknown> {
  try {
    return await client('updateState', write);
  } catch (problem) {
    const { status, message } = toStreamError(problem);
    // Python takes only a thread's first write for input. It cannot place the next one until a node has run.
    if (!write.asNode && /ambiguous update/i.test(message) && (await hasNoRun(client))) {
      return client('updateState', { ...write, asNode: '__start__' });
    }
    if (status !== 400 || !/has no .*graph/i.test(message)) throw problem;
    const path = `/assistants/${encodeURIComponent(assistantId)}`;
    const assistant = await client('requestJson', { method: 'GET', path }).catch(() => undefined);
    if (!isRecord(assistant) || !assistant['graph_id']) throw problem;
    await client('updateThread', { metadata: { graph_id: assistant['graph_id'] } });
    return client('updateState', write);
  }
}

function hasNoRun(client: Client): Promise<boolean> {
  return client('listRuns', { limit: 1 }).then(
    (runs) => !runs.length,
    () => false,
  );
}
