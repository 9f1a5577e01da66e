import type { ToolCall } from 'stream-resource';
import { parseJson } from 'stream-resource/internal';
import type { ChatLabels } from 'stream-resource/ui/labels';
import { firstText, isRecord, recordOf, toText } from '../shared/values';

/** What LangChain's middleware writes where the user gave no reason. It goes on with the call's id. */
const DEFAULT_REJECTION = 'User rejected the tool call';

export const STATUS_LABELS = {
  streaming: 'toolPreparing',
  pending: 'toolRunning',
  interrupted: 'toolPaused',
  done: 'toolDone',
  error: 'toolFailed',
  cancelled: 'toolStopped',
  rejected: 'toolRejected',
} as const;

/** To the model a rejection is an error, and to the user it is their own decision. */
export function outcomeOf(call: ToolCall, labels: ChatLabels): { status: keyof typeof STATUS_LABELS; text: string } {
  const { status, result, rawArgs } = call;
  const text = result?.text ?? rawArgs ?? '';
  // The result of a cancelled call was written for the model.
  if (status !== 'error') return { status, text: status === 'cancelled' ? '' : text };
  if (text.startsWith(DEFAULT_REJECTION)) return { status: 'rejected', text: '' };
  // AG-UI's `{ approved: false, reason }` stands for the result where the server sends none.
  const { approved, reason: why, error } = recordOf(parseJson(text));
  const refusal = approved === false ? (firstText(why) ?? '') : undefined;
  // A browser tool that throws gives `{ error }`.
  const reason = refusal ?? (result?.status === 'error' ? undefined : firstText(error)) ?? text;
  const ours = labels.rejection('');
  if (ours && reason.startsWith(ours)) return { status: 'rejected', text: reason.slice(ours.length).trim() };
  const { decision } = recordOf(result?.additional_kwargs?.['lc_data']);
  return { status: decision === 'reject' || refusal !== undefined ? 'rejected' : status, text: reason };
}

/** A tool may yield anything. `fraction` is between 0 and 1. */
export function progressOf(progress: unknown): { text: string; fraction: number | undefined } {
  if (!isRecord(progress)) return { text: progress == null ? '' : toText(progress), fraction: undefined };
  const { message, status, progress: done, total = 1, percent } = progress;
  const share = typeof percent === 'number' ? percent / 100 : typeof done === 'number' ? done / Number(total) : NaN;
  const fraction = share >= 0 && share <= 1 ? share : undefined;
  return { text: firstText(message, status) ?? (fraction === undefined ? toText(progress) : ''), fraction };
}
