// A Python state cannot tell a node that asks again from one that returned nothing, since the second question has the
// id of the first. Nor does it hold a sub-agent that is paused inside a tool. The last run's events tell both.
import { type Interrupt, isRecord, type Task, type ThreadState } from 'stream-resource/internal';
import { INTERRUPT, parseInterrupts, parseState } from 'stream-resource/internal/client';
import type { Client } from './client';
import type { Replay } from './replay';

export interface LastPause {
  pending: Interrupt[];
  /** Each as a task of its own, with the id of the tool's task. From the second on, a number ends the id. */
  subAgents: Task[];
}

/** `undefined` if the server no longer has the run's events, or the run did not pause at any of these tasks. */
export async function replayLastPause(client: Client, replay: Replay, tasks: Task[]): Promise<LastPause | undefined> {
  // Python servers list the newest first.
  const [run] = await client('listRuns', { limit: 1 }).catch(() => []);
  if (!run) return undefined;
  const pending: Interrupt[] = [];
  const subAgents = new Map<string, Task>();
  await replay(run.run_id, ({ event, data }) => {
    // A run that was cut short has not heard from every task.
    if (event === 'error') pending.length = 0;
    if (!isRecord(data)) return event !== 'error';
    if (/^(values|updates)$/.test(event)) pending.push(...parseInterrupts(data[INTERRUPT]));
    const [, name, id] = /^values\|([^:]+):([^:]+)$/.exec(event) ?? [];
    if (name && id && !(INTERRUPT in data)) {
      subAgents.set(id, { id, name, interrupts: [], subgraph: parseState({ values: data } as ThreadState) });
    }
    return event !== 'error' && event !== 'end';
  });
  const isHere = tasks.some(({ interrupts }) => interrupts.some(({ id }) => pending.some((told) => told.id === id)));
  return isHere ? { pending, subAgents: [...subAgents.values()] } : undefined;
}
