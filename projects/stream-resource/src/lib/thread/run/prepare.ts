// Gets the server ready for a run, and says what to ask of it.
import type { RunEnd } from '../../backend/agent-event';
import type { RunSettings, RunSpec } from '../../backend/run';
import type { Snapshot } from '../../backend/snapshot';
import { toStreamError } from '../../protocol/error';
import { filterKeys, type Values } from '../../protocol/json';
import type { MultitaskStrategy } from '../../protocol/wire';
import { interruptsOf, pendingWritesOf } from '../../state/tasks';
import type { StartPoint } from '../branches/fork';
import { reviewed } from '../branches/shown-state';
import { alreadyAnswered, busyError } from '../errors';
import type { Link } from '../link';
import { areAsked } from '../outbox/answers';
import { type Intent, isContinuation, isFork } from '../outbox/intent';
import type { Turn } from '../outbox/turn';
import type { Parts } from '../parts';
import { cancelRun } from './cancel';
import { withClosedCalls } from './close-tool-calls';
import { ensureThread } from './ensure-thread';
import type { JobContext } from './job';

export interface Request {
  spec: RunSpec;
  /** For an answer: the checkpoint at which its questions were seen to wait. */
  askedAt: string | undefined;
}

/** Whether it answers a question of the thread as it stands, which someone else may answer first. */
export function isLiveAnswer(intent: Intent): boolean {
  return intent.kind === 'answer' && !isFork(intent);
}

export async function prepareRequest(
  context: JobContext,
  turn: Turn,
  start: StartPoint & { key: string },
  signal: AbortSignal,
): Promise<Request> {
  const { link, model, precedent } = context;
  const { intent } = turn.submission;
  const { config, context: own, metadata, interruptBefore, interruptAfter, durability, command } = intent.options;
  const answers = intent.kind === 'answer' ? ((await intent.compute?.(signal)) ?? intent.answers) : undefined;
  const strategy = await makeWay(context, turn, start.key, signal);
  const continues = isContinuation(intent);
  const continued = continues ? await precedent.settingsAt(model.head, link, signal) : undefined;
  const askedAt = await checkQuestions(link, intent, start.checkpointId, signal).catch((problem) => {
    // Some servers never give the state of a stateless graph that is paused, and refuse a late answer themselves.
    if (model.run.isStateless && toStreamError(problem).status === 500) return undefined;
    throw problem;
  });
  const layers = [intent.defaults, continued ?? {}, { config, context: own }];
  const spec: RunSpec = {
    ...start,
    ...mergeSettings(layers),
    layers,
    input: inputOf(context, turn, start.input),
    command: answers || command ? { answers, goto: command?.goto } : undefined,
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

/** For a run of which only the id is known. One that is over is not replayed, as that would rewind the view. */
export async function prepareJoin(
  { link, model }: Parts,
  { submission, isRetry }: Turn,
  signal: AbortSignal,
): Promise<{ end?: RunEnd; snapshot?: Snapshot }> {
  // A retry can do with polling the run.
  if (!link.can('join') && !(isRetry && link.can('getRun'))) throw link.backendOf().lacks('join');
  const run = link.can('getRun') ? await link.call('getRun', { runId: submission.runId! }, signal) : undefined;
  if (run?.end || !link.can('snapshot')) return { end: run?.end };
  const snapshot = await link.call('snapshot', {}, signal);
  model.adopt(snapshot, 'running');
  return { snapshot };
}

/** Not every server honours a strategy, so it is applied here to runs that this page does not follow. */
async function makeWay(parts: Parts, turn: Turn, key: string, signal: AbortSignal): Promise<MultitaskStrategy> {
  const { link } = parts;
  const { intent } = turn.submission;
  const strategy = intent.options.multitaskStrategy ?? turn.sender.multitaskStrategy;
  const mayHaveRuns = link.exists && link.can('activeRuns');
  await ensureThread(parts, turn, signal);
  // Behind another run, an answer would meet whatever that run leaves.
  if (isLiveAnswer(intent)) return 'reject';
  if (strategy === 'enqueue' || !mayHaveRuns) return strategy;
  for (const run of await link.call('activeRuns', {}, signal)) {
    if (run.key === key) break;
    if (strategy === 'reject') throw busyError();
    await cancelRun(link, run.id, strategy, signal);
  }
  return strategy;
}

/** A server ignores an answer that comes too late, or applies it to the node's next question. So it is asked first. */
async function checkQuestions(
  link: Link,
  intent: Intent,
  checkpointId: string | undefined,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (intent.kind !== 'answer' || isFork(intent) || !link.can('snapshot')) return undefined;
  // Runs before the state, which does not show an answer until its run has ended. Not every server lists them.
  if ((await link.call('activeRuns', {}, signal).catch(() => [])).length) throw busyError();
  const head = await reviewed(link, await link.call('snapshot', { checkpointId }, signal), signal);
  // A state that does not list its tasks cannot tell.
  if (head.tasks && !areAsked(intent.questions!, { interrupts: interruptsOf(head), head })) throw alreadyAnswered();
  return head.checkpointId;
}

/** An answer that the server lost is sent again with the next run, unless the user has answered otherwise since. */
function headOf({ model: { head }, outbox }: Parts): Snapshot | undefined {
  const { reconsidered } = outbox.shelf;
  const tasks = head?.tasks?.map(({ lostAnswers, ...task }) =>
    lostAnswers ? { ...task, lostAnswers: filterKeys(lostAnswers, (id) => !reconsidered.includes(id)) } : task,
  );
  return head && { ...head, tasks };
}

function inputOf({ model }: Parts, { submission: { intent }, sender }: Turn, input: Values | null): Values | null {
  const startsTurn = intent.kind !== 'answer' && intent.kind !== 'continue' && intent.messages.length > 0;
  if (!input || !startsTurn || !sender.closeToolCalls) return input;
  return withClosedCalls(input, intent.messages, model.conversation, isFork(intent) ? [] : pendingWritesOf(model.head));
}

/** Later layers win, within `configurable` and `metadata` too. */
function mergeSettings(layers: readonly RunSettings[]): RunSettings {
  const merge = (pick: (layer: RunSettings) => object | undefined): Values | undefined =>
    layers.some(pick) ? layers.reduce<Values>((merged, layer) => ({ ...merged, ...pick(layer) }), {}) : undefined;
  return {
    config: {
      ...merge(({ config }) => config),
      configurable: merge(({ config }) => config?.configurable),
      metadata: merge(({ config }) => config?.metadata),
    },
    context: merge(({ context }) => context),
  };
}
