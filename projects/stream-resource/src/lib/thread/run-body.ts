import { filterKeys, type Values } from '../protocol/json';
import type { RunBody, RunConfig, RunInfo } from '../protocol/wire';
import type { Member } from './member';
import { RUN_FORK, RUN_KEY } from './stored-metadata';
import type { Submission } from './submission';

/** The `config` and `context` of a run. */
export interface RunSettings {
  config?: RunConfig | null | undefined;
  context?: object | null | undefined;
}

/** What servers add to a run's `configurable`. Sent back, it would tie the new run to the old. */
const SERVER_KEYS = /^((run|thread|graph|assistant)_id$|checkpoint_|langgraph_|__|x-)/;

/** Whether a ref asks for updates in place of snapshots. */
export function asksForLean({ streamMode }: Member): boolean {
  return streamMode.includes('updates') && !streamMode.some((mode) => /^(values|messages)/.test(mode));
}

export function runBody(assistantId: string, submission: Submission, continued: RunSettings = {}): RunBody {
  const { sender, defaults, options, answers, input, checkpointId } = submission;
  const layers = [defaults, continued, options];
  const merge = (pick: (layer: RunSettings) => object | null | undefined): Values | undefined =>
    layers.some(pick) ? layers.reduce<Values>((merged, layer) => ({ ...merged, ...pick(layer) }), {}) : undefined;
  const marks = { [RUN_KEY]: submission.key, ...(checkpointId && { [RUN_FORK]: checkpointId }) };
  const isCommand = !!(answers ?? options.command);
  // Aegra refuses a null input without a checkpoint, and a paused Python subgraph starts over with one.
  const head = isCommand || input ? undefined : {};
  return {
    assistant_id: assistantId,
    ...(isCommand
      ? {
          command: {
            resume: answers && ('' in answers ? answers[''] : answers),
            update: input ?? undefined,
            goto: options.command?.goto,
          },
        }
      : { input }),
    checkpoint: checkpointId ? { checkpoint_id: checkpointId, checkpoint_ns: '' } : head,
    config: {
      ...merge(({ config }) => config),
      configurable: merge(({ config }) => config?.configurable),
      metadata: { ...merge(({ config }) => config?.metadata), ...marks },
    },
    context: merge(({ context }) => context),
    metadata: { ...options.metadata, ...marks },
    multitask_strategy: options.multitaskStrategy ?? sender.multitaskStrategy,
    stream_mode: streamModes(sender),
    stream_subgraphs: true,
    stream_resumable: true,
    on_disconnect: 'continue',
    interrupt_before: options.interruptBefore,
    interrupt_after: options.interruptAfter,
    durability: options.durability,
  };
}

/** The settings of an earlier run, without what we or the server put in for that run alone. */
export function settingsOf(run: Pick<RunInfo, 'kwargs' | 'config' | 'context'>): RunSettings {
  const { config, context } = run.kwargs ?? run;
  const configurable = filterKeys(config?.configurable ?? {}, (key) => !SERVER_KEYS.test(key));
  const { tags, recursion_limit } = config ?? {};
  // Some servers refuse a run that has both `configurable` and `context`, so neither is sent empty.
  const isFilled = (value: unknown): boolean =>
    value != null && (typeof value !== 'object' || Object.keys(value).length > 0);
  return filterKeys(
    { config: filterKeys({ configurable, tags, recursion_limit }, (_, value) => isFilled(value)), context },
    (_, value) => isFilled(value),
  );
}

function streamModes(sender: Member): string[] {
  const asked = sender.streamMode;
  const all = asked.includes('updates') || asked.every((mode) => mode === 'tasks');
  const modes = {
    values: !(asksForLean(sender) && sender.channels),
    'messages-tuple': all || asked.some((mode) => mode.startsWith('messages')),
    updates: all,
    custom: all || asked.includes('custom'),
    tasks: asked.includes('tasks'),
  };
  return Object.keys(filterKeys(modes, (_, isOn) => !!isOn));
}
