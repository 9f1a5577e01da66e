import { filterKeys, type RunBody, type RunSpec, type Values } from 'stream-resource/internal';
import { RUN_FORK, RUN_GIVEN, RUN_KEY } from 'stream-resource/internal/client';
import { withPythonMessages } from './python-messages';

/** Has the form of an interrupt's id, and is none. */
const NO_INTERRUPT = '0'.repeat(32);

/** What a ref's options say of all its runs. */
export interface RunTarget {
  assistantId: string;
  messagesKey: string;
  streamMode: readonly string[];
  toolProgress?: boolean | undefined;
  /** The ref folds updates itself, and needs no snapshots. */
  isLean: boolean;
}

export function runBody(target: RunTarget, spec: RunSpec): RunBody {
  const { config, checkpointId } = spec;
  const input = withPythonMessages(spec.input, target.messagesKey);
  const hasSettings = spec.context ?? Object.values(config ?? {}).some((value) => value !== undefined);
  const marks = {
    [RUN_KEY]: spec.key,
    ...(hasSettings && { [RUN_GIVEN]: JSON.stringify(spec.givenNames) }),
    ...(checkpointId && { [RUN_FORK]: checkpointId }),
  };
  const command = commandOf(spec, input);
  // Aegra refuses a null input without a checkpoint, and a paused Python subgraph starts over with one.
  const head = command || input ? undefined : {};
  return {
    assistant_id: target.assistantId,
    ...(command ? { command } : { input }),
    checkpoint: checkpointId ? { checkpoint_id: checkpointId, checkpoint_ns: '' } : head,
    config: { ...config, metadata: { ...config?.metadata, ...marks } },
    context: spec.page ? { ...spec.context, page: spec.page } : (spec.context as Values | undefined),
    metadata: { ...spec.metadata, ...marks },
    multitask_strategy: spec.strategy,
    stream_mode: streamModes(target),
    stream_subgraphs: true,
    stream_resumable: true,
    on_disconnect: 'continue',
    interrupt_before: spec.interruptBefore,
    interrupt_after: spec.interruptAfter,
    durability: spec.durability,
  };
}

function commandOf(spec: RunSpec, update: Values | null): RunBody['command'] {
  const answers = withLostAnswers(spec);
  if (!answers && !spec.command) return undefined;
  return {
    // Some servers give their interrupts no id.
    resume: answers && ('' in answers ? answers[''] : answers),
    update: update ?? undefined,
    goto: spec.command?.goto,
  };
}

/** A step that was answered and cut short must not ask again. */
function withLostAnswers({ continues, command, head, checkpointId }: RunSpec): Values | undefined {
  if (!continues || command?.goto) return command?.answers;
  const lost = (head?.tasks ?? []).flatMap((task) => task.lostAnswers ?? []);
  const all = Object.assign({}, ...lost, command?.answers) as Values;
  if (Object.keys(all).length) return all;
  // At a named checkpoint, only a resume keeps the stored answers. Repeating one could answer the next question.
  return lost.length && checkpointId ? { [NO_INTERRUPT]: null } : undefined;
}

function streamModes({ streamMode: asked, isLean }: RunTarget): string[] {
  const all = asked.includes('updates') || asked.every((mode) => mode === 'tasks');
  const modes = {
    values: !isLean,
    'messages-tuple': all || asked.some((mode) => mode.startsWith('messages')),
    updates: all,
    custom: all || asked.includes('custom'),
    tasks: asked.includes('tasks'),
  };
  return Object.keys(filterKeys(modes, (_, isOn) => !!isOn));
}
