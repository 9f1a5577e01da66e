import type { ToolCall } from 'stream-resource';
import type { ChatLabels } from '../shared/labels';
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
  if (status !== 'error') return { status, text };
  if (text.startsWith(DEFAULT_REJECTION)) return { status: 'rejected', text: '' };
  const refusal = refusalIn(text);
  const reason = refusal ?? text;
  const ours = labels.rejection('');
  if (ours && reason.startsWith(ours)) return { status: 'rejected', text: reason.slice(ours.length).trim() };
  const { decision } = recordOf(result?.additional_kwargs?.['lc_data']);
  return { status: decision === 'reject' || refusal !== undefined ? 'rejected' : status, text: reason };
}

/** The reason in AG-UI's `{ approved: false, reason }`, which stands for the result where the server sends none. */
function refusalIn(text: string): string | undefined {
  try {
    const { approved, reason } = recordOf(JSON.parse(text));
    return approved === false ? (firstText(reason) ?? '') : undefined;
  } catch {
    return undefined;
  }
}

/** A tool may yield anything. `fraction` is between 0 and 1. */
export function progressOf(progress: unknown): { text: string; fraction: number | undefined } {
  if (!isRecord(progress)) return { text: progress == null ? '' : toText(progress), fraction: undefined };
  const { message, status, progress: done, total = 1, percent } = progress;
  const share = typeof percent === 'number' ? percent / 100 : typeof done === 'number' ? done / Number(total) : NaN;
  const fraction = share >= 0 && share <= 1 ? share : undefined;
  return { text: firstText(message, status) ?? (fraction === undefined ? toText(progress) : ''), fraction };
}
