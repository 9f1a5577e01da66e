// What a run can end waiting for, and what an answer does to the conversation.
import type { ProtocolAnswer, ProtocolDecision } from '../definition';
import { asString, isRecord, toList, uuid, type Values } from '../engine';
import type { EventOf } from '../events';
import { callOf, contentOf, openCalls, pairResults } from './messages';
import type { ProtocolMessage as Message } from './types';
import { argsOf } from './values';

/** Stored data: see docs/stored-data.md. */
export interface Question {
  id: string;
  /** As `interrupts()` shows it. */
  value: unknown;
  /** `approval`, `tool` for a call that the page has to carry out, or else the protocol's `kind`. */
  form: string;
  toolCallId?: string | undefined;
  responseSchema?: Values | undefined;
  blocksInput?: boolean | undefined;
  /** An approval has gone out and had no response, so the call may have run. */
  mayBeApproved?: boolean;
}

export type Asking = EventOf<'interrupt' | 'approval' | 'page-call'>;

const MOVED_ON: ProtocolDecision = { approved: false, reason: 'The user sent a new message instead.' };
const MOVED_ON_IN_DOUBT: ProtocolDecision = {
  approved: false,
  reason: `${MOVED_ON.reason} An earlier approval got no response, so the call may have run already.`,
};

/** What a run waits for at its end: what it has asked, and the open calls that are the page's to carry out. */
export function questionsOf(events: readonly Asking[], messages: readonly Message[], tools: string[]): Question[] {
  const open = new Map(openCalls(messages).map((call) => [call.id, call]));
  const asked = events.flatMap((event): Question | [] => {
    if (event.type === 'page-call') return [];
    const { id = uuid(), value, callId: toolCallId, responseSchema } = event;
    const question = { id, value, toolCallId, responseSchema, form: 'standard' };
    if (event.type === 'interrupt')
      return { ...question, form: event.kind ?? 'standard', blocksInput: event.blocksInput };
    const streamed = open.get(event.callId);
    const call = streamed ? { name: streamed.function.name, args: argsOf(streamed) } : event.call;
    if (!call) return question;
    const actionRequests = [{ ...call, description: event.description }];
    const allowedDecisions = ['approve', ...(event.canEdit ? ['edit'] : []), 'reject'];
    const reviewConfigs = [{ actionName: call.name, allowedDecisions }];
    return { ...question, form: 'approval', value: { ...event.value, actionRequests, reviewConfigs } };
  });
  // A server that waits like this asks for a browser tool itself, and would not read a result.
  if (asked.some(({ blocksInput }) => blocksInput)) return asked;
  for (const { toolCallId } of asked) open.delete(toolCallId!);
  const named = new Set(events.map((event) => event.type === 'page-call' && event.callId));
  const forPage = [...open.values()].flatMap((call): Question | [] => {
    const toolCall = { id: call.id, name: call.function.name, args: argsOf(call) };
    if (!toolCall.args || !(named.has(call.id) || tools.includes(toolCall.name))) return [];
    // A server may use a call's id again, and an interrupt's id must tell the two apart.
    return { id: uuid(), form: 'tool', toolCallId: call.id, value: { type: 'tool', toolCall } };
  });
  return [...asked, ...forPage];
}

/** Without `given`, the questions are cancelled. */
export function answersTo(questions: readonly Question[], given?: Values): ProtocolAnswer[] {
  return questions.map(({ id, form: kind, toolCallId: callId, value: question, mayBeApproved }) => {
    const cancel = mayBeApproved ? MOVED_ON_IN_DOUBT : MOVED_ON;
    const value = kind !== 'approval' ? given?.[id] : given ? decisionIn(given[id]) : cancel;
    return { id, kind, callId, question, value, isCancelled: !given };
  });
}

export function isRejection({ kind, value }: ProtocolAnswer): boolean {
  return kind === 'approval' && isRecord(value) && value['approved'] === false;
}

/** Gives an edited call the arguments that will run, which not every server sends again. */
export function withEditedCalls(messages: readonly Message[], answers: readonly ProtocolAnswer[]): readonly Message[] {
  const edits = new Map(answers.map(({ kind, callId, value }) => [callId, kind === 'approval' && editIn(value)]));
  const edited = new Set(openCalls(messages).filter(({ id }) => edits.get(id)));
  if (!edited.size) return messages;
  return messages.map((message) => {
    if (!message.toolCalls?.some((call) => edited.has(call))) return message;
    const toolCalls = message.toolCalls.map((call) =>
      edited.has(call) ? { ...call, ...callOf(call.id, call.function.name, edits.get(call.id)) } : call,
    );
    return { ...message, toolCalls };
  });
}

/** Adds each rejected call that its server had held back, and so will never stream. */
export function withRejectedCalls(messages: readonly Message[], answers: readonly ProtocolAnswer[]): Message[] {
  const open = new Set(openCalls(messages).map(({ id }) => id));
  const added = answers.filter(isRejection).flatMap(({ callId = '', question }): Message | [] => {
    const [{ name, args }] = (question as { actionRequests: [{ name: string; args: Values }] }).actionRequests;
    return open.has(callId) ? [] : { id: uuid(), role: 'assistant', toolCalls: [callOf(callId, name, args)] };
  });
  return [...messages, ...added];
}

/** Makes each answer the result of its call, unless that has one. */
export function withAnswersAsResults(messages: readonly Message[], answers: readonly ProtocolAnswer[]): Message[] {
  if (!answers.length) return messages as Message[];
  const open = new Set(openCalls(messages));
  const byCall = new Map(answers.map((answer) => [answer.callId, answer]));
  return pairResults(messages, (call) => {
    const answer = open.has(call) ? byCall.get(call.id) : undefined;
    if (!answer) return undefined;
    const result = { id: uuid(), ...contentOf(answer.value) };
    if (isRejection(answer)) return { ...result, error: 'Rejected.', isRejected: true };
    if (answer.isCancelled) return undefined;
    return { ...result, error: isRecord(answer.value) ? asString(answer.value['error']) : undefined };
  });
}

/** An answer that is not in the form of `decide()` is the app's own, and goes out as it is. */
function decisionIn(answer: unknown): unknown {
  const [decision] = isRecord(answer) ? toList(answer['decisions']) : [];
  if (!isRecord(decision)) return answer;
  const { type, message, editedAction } = decision;
  const editedArgs = isRecord(editedAction) ? editedAction['args'] : undefined;
  return { approved: type === 'approve' || type === 'edit', editedArgs, reason: message };
}

function editIn(decision: unknown): unknown {
  return isRecord(decision) && decision['editedArgs'];
}
