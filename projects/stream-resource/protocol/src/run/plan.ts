// What a run starts from. Decisions only: nothing is stored or sent here.
import { StreamResourceError } from 'stream-resource';
import { withAppMessages } from '../conversation/messages';
import {
  answersTo,
  isRejection,
  type Question,
  withAnswersAsResults,
  withEditedCalls,
  withRejectedCalls,
} from '../conversation/questions';
import type { Conversation } from '../conversation/types';
import { withoutMessages } from '../conversation/values';
import type { ProtocolAnswer } from '../definition';
import { asJson, getOwn, isEqual, isRecord, type RunSpec, toList, type Values } from '../engine';
import { pendingQuestions, type Standing } from '../store/checkpoint';

export interface Plan {
  /** With the run's input. */
  conversation: Conversation;
  /** The questions and their answers so far, which stay stored until the server has acted on them. */
  held: Pick<Standing, 'questions' | 'answers'>;
  /** For the protocol. Absent while some question has no answer, since servers take them only all at once. */
  answers: ProtocolAnswer[] | undefined;
  /** It brings new input, and so leaves the last turn behind. */
  movesOn: boolean;
}

export function bringsInput({ input, command, continues }: RunSpec): boolean {
  return !!input && !command && !continues;
}

/** The questions that new input cancels. Throws if one of them cannot be. */
export function questionsPassed(from: Standing): Question[] {
  const open = pendingQuestions(from).length ? from.questions! : [];
  if (open.some(({ blocksInput }) => blocksInput)) throw waitsForAnswer();
  return open.filter(({ form }) => form !== 'tool');
}

export function waitsForAnswer(): StreamResourceError {
  return new StreamResourceError('busy', 'The agent waits for an answer, and takes no other input until it has one.');
}

/** @param passed The questions that the input cancels. */
export function planInput(
  from: Conversation,
  standing: Standing,
  passed: readonly Question[],
  input: Values | null,
  key: string,
): Plan {
  const answers = answersTo(passed);
  // Those of a run that was cut short before it had acted on them.
  const unheard = pendingQuestions(standing).length ? [] : answersTo(standing.questions ?? [], standing.answers);
  const rejections = [...unheard, ...answers].filter(isRejection);
  const called = rejections.length ? withRejectedCalls(from.messages, rejections) : from.messages;
  const messages = withAnswersAsResults(called, [...rejections, ...toolResultsIn(standing)]);
  return { conversation: withInput({ ...from, messages }, input, key), held: {}, answers, movesOn: true };
}

/** A run that only cancels. If it is cut short, the questions still stand. */
export function planCancel(from: Conversation, standing: Standing, passed: readonly Question[]): Plan {
  const results = toolResultsIn(standing);
  return {
    conversation: { ...from, messages: withAnswersAsResults(from.messages, results) },
    held: { questions: standing.questions, answers: Object.fromEntries(results.map(({ id, value }) => [id, value])) },
    answers: answersTo(passed),
    movesOn: false,
  };
}

/** What browser tools have returned. They have run, whatever becomes of an approval beside them. */
function toolResultsIn({ questions = [], answers = {} }: Standing): ProtocolAnswer[] {
  return answersTo(
    questions.filter(({ id, form }) => form === 'tool' && Object.hasOwn(answers, id)),
    answers,
  );
}

/** An answer, or a run that carries on from where the thread stands. */
export function planResume(
  from: Conversation,
  standing: Standing,
  { input, command }: Pick<RunSpec, 'input' | 'command'>,
  key: string,
): Plan {
  if (command?.goto) throw new StreamResourceError('usage', 'Only LangGraph has goto. Put the choice in the state.');
  const conversation = withInput(from, input, key);
  const { questions } = standing;
  const given = copyAsJson(command?.answers);
  const pending = new Set(pendingQuestions(standing).map(({ id }) => id));
  if (Object.keys(given).some((id) => !pending.has(id) && !isEqual(given[id], standing.answers?.[id]))) {
    throw new StreamResourceError('busy', 'Another tab has answered this first.', {
      reason: 'already-answered',
      retryable: false,
    });
  }
  if (!questions)
    return {
      conversation: standing.unfinished ? withoutLoneCards(conversation) : conversation,
      held: {},
      answers: [],
      movesOn: false,
    };
  const held = { questions, answers: { ...standing.answers, ...given } };
  if (pendingQuestions(held).length) return { conversation, held, answers: undefined, movesOn: false };
  const all = answersTo(questions, held.answers);
  const messages = withAnswersAsResults(withEditedCalls(conversation.messages, all), toolResultsIn(held));
  const answers = all.filter(({ kind }) => kind !== 'tool');
  return { conversation: { ...conversation, messages }, held, answers, movesOn: false };
}

/** A turn of which only UI messages are left runs again from its start, and so sends those again. */
function withoutLoneCards(conversation: Conversation): Conversation {
  const { messages } = conversation;
  const end = messages.findLastIndex(({ role }) => role !== 'activity') + 1;
  const hasLoneCards = end < messages.length && messages[end - 1]?.role === 'user';
  return hasLoneCards ? { ...conversation, messages: messages.slice(0, end) } : conversation;
}

/** Each key of the input replaces that of the state, as only a graph has reducers. */
export function withInput(from: Conversation, input: Values | null, messagesKey: string): Conversation {
  const changes = copyAsJson(withoutMessages(input, messagesKey));
  const given = toList(getOwn(input ?? {}, messagesKey));
  return {
    ...from,
    messages: given.length ? withAppMessages(from.messages, given) : from.messages,
    state: Object.keys(changes).length ? overlay(from.state, changes) : from.state,
  };
}

/** The keys of `top` over those of `base`. A server's state need not be an object. */
export function overlay(base: unknown, top: unknown): Values {
  return { ...(isRecord(base) && base), ...(isRecord(top) && top) };
}

/** As a server would have it: JSON, and out of the caller's reach. */
export function copyAsJson(values: object | undefined): Values {
  return asJson(values ?? {}) as Values;
}
