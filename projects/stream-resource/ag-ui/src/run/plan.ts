// What a run starts from. Decisions only: nothing is stored or sent here.
import { StreamResourceError, ɵasJson, ɵgetOwn, ɵisRecord, type ɵRunSpec, ɵtoList } from 'stream-resource';
import { type Checkpoint, pendingQuestions } from '../store/checkpoint';
import { mergeMessages } from '../wire/messages';
import { blocksInput, type Question, resumeOf, withAnswersAsResults } from '../wire/questions';
import type { Conversation, Values } from '../wire/types';
import { withoutMessages } from '../wire/values';

export interface Plan {
  /** With the run's input. */
  conversation: Conversation;
  /** Those that the run answers, with every answer so far. */
  questions?: readonly Question[] | undefined;
  answers?: Values;
  /** The request's fields for them. Absent while some have no answer: the protocol takes them only all at once. */
  resume: ReturnType<typeof resumeOf> | undefined;
}

export function planOf(
  from: Checkpoint,
  forks: boolean,
  { input, command, continues }: ɵRunSpec,
  messagesKey: string,
): Plan {
  if (command?.goto) throw new StreamResourceError('usage', 'AG-UI has no goto. Put the choice in the state.');
  const conversation = withInput(from, input, messagesKey);
  const { questions = [] } = from;
  if (input && !command && !continues) {
    const open = !forks && pendingQuestions(from).length ? questions : [];
    if (open.some(blocksInput)) {
      throw new StreamResourceError(
        'busy',
        'The agent waits for an answer, and takes no other input until it has one.',
      );
    }
    return { conversation, resume: resumeOf(open) };
  }
  const answers = { ...from.answers, ...copyAsJson(command?.answers) };
  if (pendingQuestions({ questions, answers }).length) return { conversation, questions, answers, resume: undefined };
  const tools = questions.filter(({ form }) => form === 'tool');
  return {
    conversation: { ...conversation, messages: withAnswersAsResults(conversation.messages, tools, answers) },
    ...(questions.length && { questions, answers }),
    resume: resumeOf(questions, answers),
  };
}

/** Each key of the input replaces that of the state, as the protocol knows no reducers. */
export function withInput(from: Conversation, input: Values | null, messagesKey: string): Conversation {
  const changes = copyAsJson(withoutMessages(input, messagesKey));
  const given = ɵtoList(ɵgetOwn(input ?? {}, messagesKey));
  return {
    ...from,
    messages: given.length ? mergeMessages(from.messages, given) : from.messages,
    state: Object.keys(changes).length ? { ...(ɵisRecord(from.state) && from.state), ...changes } : from.state,
  };
}

/** As a server would have it: JSON, and out of the caller's reach. */
export function copyAsJson(values: object | undefined): Values {
  return ɵasJson(values ?? {}) as Values;
}
