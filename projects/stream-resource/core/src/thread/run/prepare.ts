// Gets the server ready for a run, and says what to ask of it.
import {
  filterKeys,
  type MultitaskStrategy,
  type RunEnd,
  type RunSpec,
  type Snapshot,
  withDigits,
} from 'stream-resource/internal';
import { tasksOf } from 'stream-resource/internal/client';
import type { StartPoint } from '../branches/fork';
import { busyError } from '../errors';
import { runIdOf } from '../outbox/delivery';
import type { Attempt } from '../outbox/outbox';
import { answeredBy, isContinuation, isFork, isLiveAnswer, startsTurn } from '../outbox/rules';
import type { Parts } from '../parts';
import { cancelRun } from './cancel';
import { checkNoRun, checkStanding } from './check-standing';
import type { Claim } from './claim';
import { withClosedCalls } from './close-tool-calls';
import { ensureThread } from './ensure-thread';
import type { JobContext } from './job';
import { resolveRunSettings } from './settings';

export interface Request {
  spec: RunSpec;
  /** For an answer: the checkpoint at which its questions were seen to wait. */
  askedAt: string | undefined;
}

export async function prepareRequest(
  context: JobContext,
  attempt: Attempt,
  { keeps: _, ...start }: StartPoint & { key: string },
  claim: Claim,
  signal: AbortSignal,
): Promise<Request> {
  const { link, model, precedent, tools } = context;
  const { entry, sender } = attempt;
  const { config, context: own, metadata, interruptBefore, interruptAfter, durability, command } = entry.options;
  const answer = entry.kind === 'answer' ? entry : undefined;
  const answers = answer && (await tools.answersOf(answer, sender, claim, signal));
  const page = await sender.page.hooks?.describe(!!answer, signal);
  tools.ownership.offer(page);
  await claim.take('thread', signal);
  const strategy = await makeWay(context, attempt, start.key, signal);
  const continues = isContinuation(entry);
  const continued = continues ? await precedent.settingsAt(model.head, link, signal) : undefined;
  const askedAt = await checkStanding(context, entry, signal);
  const closesCalls = start.input && sender.closeToolCalls && startsTurn(entry);
  const input = closesCalls ? await withClosedCalls(context, entry, start.input!, signal) : start.input;
  claim.check();
  const known = [model.conversation.values, model.interrupts];
  // A queued message keeps what it was typed with. An answer or a tool's result takes the page as it is now.
  const defaults = withDigits(continues ? sender.defaults() : entry.defaults, known);
  const spec: RunSpec = {
    ...start,
    ...resolveRunSettings(defaults, withDigits({ config, context: own }, known), continued),
    page,
    input: withDigits(input, known),
    command: answers || command ? withDigits({ answers, goto: command?.goto }, known) : undefined,
    continues,
    strategy,
    head: headOf(context),
    followsFork: precedent.followsFork,
    metadata,
    interruptBefore,
    interruptAfter,
    durability: durability ?? start.durability,
  };
  precedent.asked(spec);
  return { spec, askedAt };
}

/** @param snapshot For a run that is joined: the state to catch up with. */
export function beginRun({ model }: Parts, { entry, found }: Attempt, snapshot: Snapshot | undefined): void {
  const runId = runIdOf(entry);
  // A run that finds the thread paused, and brings no message, is most likely its resume.
  const seemsResume = !entry.messages.length && tasksOf(snapshot).length > 0 && snapshot!.runId !== runId;
  model.begin({
    runId: runId ?? null,
    continues: runId ? seemsResume : isContinuation(entry),
    catchesUp: !!snapshot,
    update: entry.input ?? undefined,
    answered: found?.answered ?? answeredBy(entry),
  });
}

/** For a run of which only the id is known. One that is over is not replayed, as that would rewind the view. */
export async function prepareJoin(
  { link, model }: Parts,
  { entry }: Attempt,
  signal: AbortSignal,
): Promise<{ end?: RunEnd; snapshot?: Snapshot }> {
  // A retry can do with polling the run.
  if (!link.can('join') && !(entry.isRetry && link.can('getRun'))) throw link.backendOf().lacks('join');
  const run = link.can('getRun') ? await link.call('getRun', { runId: runIdOf(entry)! }, signal) : undefined;
  if (run?.end || !link.can('snapshot')) return { end: run?.end };
  const snapshot = await link.call('snapshot', {}, signal);
  model.adopt(snapshot, 'running');
  return { snapshot };
}

/** Not every server honours a strategy, so it is applied here to runs that this page does not follow. */
async function makeWay(
  parts: Parts,
  { entry, sender }: Attempt,
  key: string,
  signal: AbortSignal,
): Promise<MultitaskStrategy> {
  const { link } = parts;
  const strategy = entry.options.multitaskStrategy ?? sender.multitaskStrategy;
  const mayHaveRuns = link.exists && link.can('activeRuns');
  // An edit of the first message has cut it from the view, and is no first message.
  await ensureThread(parts, sender, isFork(entry) && link.exists ? { ...entry, messages: [] } : entry, signal);
  // Behind another run, an answer would meet whatever that run leaves.
  if (isLiveAnswer(entry)) return 'reject';
  if (strategy === 'enqueue' && mayHaveRuns) await checkNoRun(link, signal, key);
  if (strategy === 'enqueue' || !mayHaveRuns) return strategy;
  for (const run of await link.call('activeRuns', {}, signal)) {
    if (run.key === key) break;
    if (strategy === 'reject') throw busyError();
    await cancelRun(link, run.id, strategy, signal);
  }
  return strategy;
}

/** An answer that the server lost is sent again with the next run, unless the user has answered otherwise since. */
function headOf({ model: { head }, outbox }: Parts): Snapshot | undefined {
  const reconsidered = outbox.failed.flatMap((entry) =>
    entry.input || runIdOf(entry) ? [] : (answeredBy(entry) ?? []),
  );
  const tasks = head?.tasks?.map(({ lostAnswers, ...task }) =>
    lostAnswers ? { ...task, lostAnswers: filterKeys(lostAnswers, (id) => !reconsidered.includes(id)) } : task,
  );
  return head && { ...head, tasks };
}
