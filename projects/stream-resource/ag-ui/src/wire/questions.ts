// What a run can end waiting for, and how each kind is answered.
import { ɵasString, ɵisRecord, ɵparseJson, ɵtoList, ɵuuid } from 'stream-resource';
import { asText, openCalls, pairResults } from './messages';
import type { Message, Values, WireEvent } from './types';
import { argsOf } from './values';

/** Stored data: see docs/stored-data.md. */
export interface Question {
  id: string;
  /** As `interrupts()` shows it. */
  value: unknown;
  /**
   * - `standard`: an interrupt of the protocol.
   * - `approval`: one that asks whether a call may run, which `pendingApprovals()` shows.
   * - `graph`: one that the LangGraph adapter has made of a graph's own.
   * - `event`: that adapter's `on_interrupt`, and `unnamed-event` if it told no id.
   * - `tool`: a call that the page has to carry out.
   */
  form: 'standard' | 'approval' | 'graph' | 'event' | 'unnamed-event' | 'tool';
  toolCallId?: string | undefined;
  responseSchema?: Values | undefined;
}

export function fromOutcome(interrupt: Values, messages: readonly Message[]): Question {
  const { id, reason, message, metadata } = interrupt;
  const toolCallId = ɵasString(interrupt['toolCallId']);
  const responseSchema = recordIn(interrupt, 'responseSchema');
  const question = { id: String(id), toolCallId, responseSchema };
  const graph = recordIn(metadata, 'langgraph');
  if (graph) return { ...question, form: 'graph', value: graph['raw'] };
  const call = openCalls(messages).find((open) => open.id === toolCallId);
  const fields = recordIn(responseSchema, 'properties');
  if (!call || !(fields ? fields['approved'] : reason === 'tool_call')) {
    return { ...question, form: 'standard', value: interrupt };
  }
  const { name } = call.function;
  const value = {
    ...interrupt,
    actionRequests: [{ name, args: argsOf(call), description: ɵasString(message) }],
    reviewConfigs: [
      { actionName: name, allowedDecisions: ['approve', ...(fields?.['editedArgs'] ? ['edit'] : []), 'reject'] },
    ],
  };
  return { ...question, form: 'approval', value };
}

/** The event's own value is JSON in a string, unless it was a string. Only the raw event has the id. */
export function fromInterruptEvent({ value, rawEvent }: WireEvent): Question {
  const raw = ɵisRecord(rawEvent) ? rawEvent : {};
  const id = ɵasString(raw['id']);
  const parsed = typeof value === 'string' && /^[[{]/.test(value) ? ɵparseJson(value) : undefined;
  return { id: id ?? ɵuuid(), form: id ? 'event' : 'unnamed-event', value: raw['value'] ?? parsed ?? value };
}

/** The calls that a run has left to the page, each in the shape in which a graph asks for a browser tool. */
export function callsForPage(
  messages: readonly Message[],
  tools: readonly string[],
  pendingIds: readonly unknown[],
): Question[] {
  return openCalls(messages)
    .filter((call) => (pendingIds.includes(call.id) || tools.includes(call.function.name)) && argsOf(call))
    .map((call) => {
      const toolCall = { id: call.id, name: call.function.name, args: argsOf(call) };
      // A server may use a call's id again, and an interrupt's id must tell the two apart.
      return { id: ɵuuid(), form: 'tool', toolCallId: call.id, value: { type: 'tool', toolCall } };
    });
}

/** A graph takes no new message while it waits: the adapter would drop the message, or make it the answer. */
export function blocksInput({ form }: Question): boolean {
  return form === 'graph' || form.endsWith('event');
}

/** The fields of a request that answer the questions. Without `answers`, they are cancelled. */
export function resumeOf(questions: readonly Question[], answers?: Values): { resume?: Values[]; command?: Values } {
  const resume: Values[] = [];
  let command: Values | undefined;
  for (const question of questions) {
    const { id, form } = question;
    if (form === 'unnamed-event') command = { resume: answers?.[id] };
    else if (form === 'event') command = { resume: { ...(command?.['resume'] as Values), [id]: answers?.[id] } };
    else if (form !== 'tool') {
      const payload = (answers && payloadOf(question, answers)) ?? undefined;
      resume.push({ interruptId: id, status: answers ? 'resolved' : 'cancelled', payload });
    }
  }
  return { ...(resume.length && { resume }), ...(command && { command }) };
}

/** Makes the answer to each of these questions the result of its call, unless that has one. */
export function withAnswersAsResults(
  messages: readonly Message[],
  questions: readonly Question[],
  answers: Values,
): readonly Message[] {
  if (!questions.length) return messages;
  const open = openCalls(messages);
  return pairResults(messages, (call) => {
    const question = open.includes(call) && questions.find(({ toolCallId }) => toolCallId === call.id);
    if (!question) return undefined;
    const payload = payloadOf(question, answers);
    const { error, approved } = ɵisRecord(payload) ? payload : ({} as Values);
    const isRejected = question.form === 'approval' && approved === false;
    return { id: ɵuuid(), content: asText(payload), error: isRejected ? 'Rejected.' : ɵasString(error) };
  });
}

function payloadOf({ id, form }: Question, answers: Values): unknown {
  const answer = answers[id];
  const [decision] = form === 'approval' && ɵisRecord(answer) ? ɵtoList(answer['decisions']) : [];
  if (!ɵisRecord(decision)) return answer;
  const { type, message } = decision;
  const editedArgs = recordIn(decision['editedAction'], 'args');
  return { approved: type === 'approve' || type === 'edit', editedArgs, reason: message };
}

function recordIn(parent: unknown, key: string): Values | undefined {
  return ɵisRecord(parent) && ɵisRecord(parent[key]) ? parent[key] : undefined;
}
