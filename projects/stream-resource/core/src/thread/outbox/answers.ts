import { type Interrupt, isRecord, type Snapshot, type Task, usageError, type Values } from 'stream-resource/internal';
import { isEqual, tasksOf } from 'stream-resource/internal/client';
import type { Answer, Question, RunOptions } from './entry';

/** What a thread asks: its interrupts, and the state that they came with if that has been fetched. */
export interface Asking {
  interrupts: readonly Interrupt[];
  head: Snapshot | undefined;
}

/** How graphs make the ids of their interrupts. */
const INTERRUPT_ID = /^[\da-f]{32}$/;

/**
 * Ties each answer to its question, and checks that each has one.
 *
 * @param open The interrupts that nothing answers yet. One that has an answer on its way can still get a later one.
 */
export function bindAnswer(answer: Answer, open: readonly Interrupt[], asking: Asking): Answer {
  const { interrupts } = asking;
  const first = open[0] ?? (interrupts.length === 1 ? interrupts[0] : undefined);
  const answers = answer.answers ?? answersIn(answer.options, first, interrupts);
  const asked = questionsIn(asking);
  const questions = Object.keys(answers).map((id) => {
    const question = asked.get(id);
    if (question) return question;
    throw usageError(`No pending interrupt has the id "${id}".`, ngDevMode && 'Take one from interrupts().');
  });
  if (questions.length) return { ...answer, answers, questions };
  throw usageError(
    'There is no pending interrupt to resume.',
    ngDevMode && 'Wait for interrupt(), or send input instead.',
  );
}

/** By id. */
export function questionsIn({ interrupts, head }: Asking): Map<string, Question> {
  const tasks = tasksByInterrupt(head);
  return new Map(interrupts.map((one) => [one.id, { ...one, isFirst: tasks.get(one.id)?.asksAgain === false }]));
}

/** Whether each of these very questions still waits. One whose answer was stopped before the server kept it does. */
export function areAsked(questions: readonly Question[], asking: Asking): boolean {
  const [asked, tasks] = [questionsIn(asking), tasksByInterrupt(asking.head)];
  const lost = new Set(tasksOf(asking.head).flatMap(({ lostAnswers = {} }) => Object.keys(lostAnswers)));
  return questions.every(
    ({ id, value, isFirst }) =>
      lost.has(id) || (asked.has(id) && isEqual(asked.get(id)!.value, value) && !(isFirst && tasks.get(id)?.asksAgain)),
  );
}

function answersIn(options: RunOptions, first: Interrupt | undefined, pending: readonly Interrupt[]): Values {
  const { command, resume = command?.resume, interruptId = first?.id } = options;
  if (command?.resume !== undefined && !isEqual(resume, command.resume)) {
    throw usageError('resume and command.resume differ.', ngDevMode && 'Give one of them.');
  }
  // In a command, as in LangGraph's own, the answers may be given by id.
  const isId = (key: string): boolean => INTERRUPT_ID.test(key) || pending.some(({ id }) => id === key);
  const keys = isRecord(command?.resume) && !options.interruptId ? Object.keys(command.resume) : [];
  if (keys.length && keys.every(isId)) return resume as Values;
  return interruptId === undefined ? {} : { [interruptId]: resume };
}

/** The first task that lists each interrupt. */
function tasksByInterrupt(head: Snapshot | undefined): Map<string, Task> {
  return new Map(
    tasksOf(head)
      .flatMap((task) => task.interrupts.map(({ id }) => [id, task] as const))
      .reverse(),
  );
}
