// Which run answered each turn, for turns that this page did not see streaming. No message stores that.
import { type RunRecord, toList } from 'stream-resource/internal';
import { fieldsOf, idOf, typeOf } from 'stream-resource/internal/client';
import type { LiveThread } from '../thread/live-thread';
import type { ConversationTurn } from './turns';

/**
 * A run's input names its question, so the list of runs will do for most threads. A regeneration brings none, and
 * only the checkpoints tell which answer is its own: those are loaded as far back as the oldest regeneration.
 *
 * @returns The runs' ids, in the order of `turns`.
 */
export async function findTurnRuns(
  thread: LiveThread,
  turns: readonly ConversationTurn[],
): Promise<(string | undefined)[]> {
  const { link, history, publisher } = thread.parts;
  const runs = link.can('allRuns') ? await link.call('allRuns', {}) : undefined;
  const { messagesKey } = link.address;
  const asked = runsByQuestion(runs ?? [], messagesKey, turns);
  const forks = runs?.filter((run) => run.forkedAt && !questionOf(run, messagesKey));
  if (forks?.length === 0 || !link.can('history')) return forks?.length ? [] : asked;

  const { store } = history;
  await store.load(() => !!forks?.every(({ forkedAt }) => store.tree.get(forkedAt))).finally(() => publisher.now());
  const { tree, tip } = history.timeline;
  const writers = new Map<string, string | undefined>();
  for (const node of tree.pathTo(tip)) {
    for (const at of node.isWrite ? [] : tree.addedBy(node)) writers.set(node.messages[at]!.key, node.runId);
  }
  return turns.map(({ messages }, at) => messages.map(({ key }) => writers.get(key)).findLast(Boolean) ?? asked[at]);
}

function questionOf({ input }: RunRecord, messagesKey: string): unknown {
  return toList(input?.[messagesKey]).findLast((message) => typeOf(fieldsOf(message)) === 'human');
}

function runsByQuestion(
  runs: readonly RunRecord[],
  messagesKey: string,
  turns: readonly ConversationTurn[],
): (string | undefined)[] {
  const asked: { questionId: string | undefined; runId: string }[] = [];
  let open: (typeof asked)[number] | undefined;
  for (const run of runs) {
    const { id, forkedAt } = run;
    const question = questionOf(run, messagesKey);
    if (question) asked.push((open = { questionId: idOf(question), runId: id }));
    // A resume or a retry carries on with the turn before it.
    else if (open && !forkedAt) open.runId = id;
    else open = undefined;
  }
  const byId = new Map(asked.map(({ questionId, runId }) => [questionId, runId]));
  // Other clients send questions without ids. Their place tells, if the runs and the turns are one to one.
  const questioned = turns.filter(({ question }) => question);
  const isLinear = asked.length === questioned.length && !runs.some(({ forkedAt }) => forkedAt);
  const skipped = turns.length - questioned.length;
  return turns.map(({ question }, at) => {
    const inPlace = isLinear ? asked[at - skipped] : undefined;
    return (question?.id && byId.get(question.id)) || (inPlace?.questionId ? undefined : inPlace?.runId);
  });
}
