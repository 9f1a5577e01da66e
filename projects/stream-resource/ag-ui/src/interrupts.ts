// The forms in which servers ask a question, and how each is answered.
import { StreamResourceError } from 'stream-resource';
import { parseJson, type ProtocolAnswer, type ProtocolEvent } from 'stream-resource/protocol';
import { type Json, recordIn, textIn, type WireEvent } from './wire';

/** The kinds of the LangGraph adapter's `on_interrupt`, with and without an id. They are stored with a thread. */
const EVENT = 'event';
const UNNAMED_EVENT = 'unnamed-event';

/** An interrupt in the protocol's own form. */
export function fromInterrupt(interrupt: Json): ProtocolEvent {
  const { reason, message } = interrupt;
  const { langgraph, mastra, crewai } = recordIn(interrupt['metadata']) ?? {};
  const callId = textIn(interrupt['toolCallId']);
  const responseSchema = recordIn(interrupt['responseSchema']);
  const question = { id: String(interrupt['id']), callId, responseSchema, value: interrupt };
  const graph = recordIn(langgraph);
  // The adapter would drop a new message, or make it the answer.
  if (graph) return { ...question, type: 'interrupt', kind: 'graph', value: graph['raw'], blocksInput: true };
  const fields = fieldsOf(interrupt);
  if (!callId || !(fields ? verdictsOf(fields).length : reason === 'tool_call')) {
    // CrewAI takes a cancel for its default option, which may approve.
    return { ...question, type: 'interrupt', blocksInput: !!crewai && !verdictsOf(fields).length };
  }
  // Mastra streams a call only once it is approved.
  const { toolName, args } = recordIn(mastra) ?? {};
  const call = toolName ? { name: String(toolName), args: recordIn(args) ?? {} } : undefined;
  return {
    ...question,
    type: 'approval',
    callId,
    call,
    description: textIn(message),
    canEdit: !!fields?.['editedArgs'],
  };
}

/** A `CUSTOM` event named `on_interrupt`. Its value is JSON in a string, unless it was a string. */
export function fromInterruptEvent({ value: given, rawEvent }: WireEvent): ProtocolEvent {
  const raw = recordIn(rawEvent);
  const value =
    raw?.['value'] ?? (typeof given === 'string' && /^[[{]/.test(given) ? parseJson(given) : undefined) ?? given;
  const standard = raw?.['value'] === undefined ? recordIn(value) : undefined;
  // CrewAI wraps the protocol's own form in it, and reads only `resume`.
  if (textIn(standard?.['id']) && textIn(standard?.['reason'])) return fromInterrupt(standard!);
  const id = textIn(raw?.['id']);
  return { type: 'interrupt', id, kind: id ? EVENT : UNNAMED_EVENT, value, blocksInput: true };
}

/** The fields of a request that answer the questions. */
export function resumeOf(answers: readonly ProtocolAnswer[]): { resume?: Json[]; command?: Json } {
  const resume: Json[] = [];
  let command: Json | undefined;
  for (const answer of answers) {
    const { id, kind, value } = answer;
    if (kind === UNNAMED_EVENT) command = { resume: value };
    else if (kind === EVENT) command = { resume: { ...recordIn(command?.['resume']), [id]: value } };
    else resume.push({ interruptId: id, ...outcomeOf(answer) });
  }
  return { ...(resume.length && { resume }), ...(command && { command }) };
}

/** A question of yes or no is refused and not cancelled, since some servers fail at a cancel. */
function outcomeOf({ kind, question, value, isCancelled }: ProtocolAnswer): Json {
  const interrupt = (kind !== 'graph' && recordIn(question)) || {};
  const verdicts = verdictsOf(fieldsOf(interrupt));
  const decision =
    kind === 'approval' ? recordIn(value) : isCancelled && verdicts.length ? { approved: false } : undefined;
  if (Date.parse(String(interrupt['expiresAt'])) < Date.now()) {
    if (isCancelled || decision?.['approved'] === false) return { status: 'cancelled' };
    throw new StreamResourceError('usage', 'The question has expired, and takes no answer. Send a message to go on.', {
      reason: 'expired',
    });
  }
  if (!decision) return isCancelled ? { status: 'cancelled' } : { status: 'resolved', payload: value ?? undefined };
  const { approved, ...rest } = decision;
  const names = verdicts.length ? verdicts : ['approved'];
  return { status: 'resolved', payload: { ...Object.fromEntries(names.map((name) => [name, approved])), ...rest } };
}

function fieldsOf({ responseSchema }: Json): Json | undefined {
  return recordIn(recordIn(responseSchema)?.['properties']);
}

/** The fields of an answer that say yes or no. Microsoft's is `accepted`. */
function verdictsOf(fields: Json | undefined): string[] {
  return ['approved', 'accepted'].filter((name) => fields?.[name]);
}
