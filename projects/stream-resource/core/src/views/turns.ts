import type { BaseMessage } from 'stream-resource/internal';

/** Tokens, under the names that a message's `usage_metadata` has. */
export interface TokenUsage {
  input_tokens: number;
  output_tokens: number;
  total_tokens: number;
}

/** One question, and all that the agent did about it. */
export interface ConversationTurn {
  /** For `track`: the `key` of its first message. */
  key: string;
  /** The user's message. `undefined` for what comes before the first, such as a greeting. */
  question: BaseMessage | undefined;
  /** What follows the question, up to the next one. */
  messages: BaseMessage[];
  /** The run that gave the answer, for feedback. Where an approval split the turn, the last of its runs. */
  runId: string | undefined;
  /** The sum over `messages`. `undefined` if none of them has any. */
  usage: TokenUsage | undefined;
}

/** `turns`, carried on with `messages`. Only the last of them is looked at, so a token never walks the thread. */
export function extendTurns(turns: ConversationTurn[], messages: readonly BaseMessage[]): ConversationTurn[] {
  if (!messages.length) return turns;
  const extended = turns.slice();
  for (let from = 0, to = 1; from < messages.length; from = to++) {
    while (to < messages.length && messages[to]!.type !== 'human') to++;
    const first = messages[from]!;
    const question = first.type === 'human' ? first : undefined;
    const begun = question ? undefined : extended.pop();
    const turn = begun ?? { key: first.key, question, messages: [], runId: undefined, usage: undefined };
    extended.push(withAnswers(turn, messages.slice(question ? from + 1 : from, to)));
  }
  return extended;
}

function withAnswers(turn: ConversationTurn, answers: BaseMessage[]): ConversationTurn {
  return {
    ...turn,
    messages: turn.messages.concat(answers),
    runId: answers.findLast(({ origin }) => origin?.runId)?.origin!.runId ?? turn.runId,
    usage: answers.reduce(addUsage, turn.usage),
  };
}

function addUsage(sum: TokenUsage | undefined, { usage_metadata: usage }: BaseMessage): TokenUsage | undefined {
  if (!usage) return sum;
  const [input, output] = [Number(usage.input_tokens) || 0, Number(usage.output_tokens) || 0];
  return {
    input_tokens: (sum?.input_tokens ?? 0) + input,
    output_tokens: (sum?.output_tokens ?? 0) + output,
    total_tokens: (sum?.total_tokens ?? 0) + (Number(usage.total_tokens) || input + output),
  };
}
