// What we write on threads and runs. It is stored data: later releases must go on reading it.
import { asString, type BaseMessage, isRecord, type RunInfo, toList, type Values } from 'stream-resource/internal';
import { fileNameOf } from '../state/attachments';

/** On a run: a UUID for the submission, which finds the run when its response is lost. */
export const RUN_KEY = 'stream_resource_key';
/** On a run that names a checkpoint: that checkpoint's id. */
export const RUN_FORK = 'stream_resource_fork';
/** On a run: a JSON list of the keys of its `config` and `context` that a `submit()` gave, and not the ref. */
export const RUN_GIVEN = 'stream_resource_given';

const TITLE_LENGTH = 60;

/** Aegra lists a run's `config`, but not its `metadata`. */
export function readMark(run: RunInfo, name: string): string | undefined {
  return asString(run.metadata?.[name] ?? (run.kwargs ?? run).config?.metadata?.[name]);
}

/** The server writes one of these at the first run, but needs it sooner for `updateState()`, as a thread list does. */
export function assistantMetadata(assistantId: string): Values {
  return { [/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(assistantId) ? 'assistant_id' : 'graph_id']: assistantId };
}

export function threadMetadata(assistantId: string, messages: readonly BaseMessage[], own?: Values): Values {
  const question = messages.find(({ type }) => type === 'human');
  const text = question ? question.text.trim() || fileNamesOf(question).join(', ') : '';
  // By code point, so that no emoji is cut in half.
  const title = [...text.slice(0, 4 * TITLE_LENGTH).replace(/\s+/g, ' ')].slice(0, TITLE_LENGTH).join('');
  return { ...assistantMetadata(assistantId), ...(title && { title }), ...own };
}

function fileNamesOf(message: BaseMessage): string[] {
  return toList(message.content)
    .filter(isRecord)
    .flatMap((block) => {
      const { filename } = { ...(block['metadata'] as Values | undefined), ...block };
      return asString(filename) ?? fileNameOf(block, message) ?? [];
    });
}
