import type { AgentEvent, Values } from '../engine';
import type { Agents, Writer } from './agents';
import type { LogEntry } from './message-log';

/** An answer that the view shows as it streams. Its reasoning is a message of its own in the log. */
interface Row {
  writer: Writer;
  hasStarted?: boolean;
  /** Its latest reasoning has text, from which the next is set apart. */
  hasReasoning?: boolean;
}

/** Tells the view of the log's changes as tokens, where a token can tell them. */
export class StreamingRows {
  /** The log has a change that no token can tell, so the view needs a snapshot. */
  isViewBehind = false;
  readonly #agents: Agents;
  readonly #rows = new Map<LogEntry, Row>();
  /** The row of each agent's last message, if that was reasoning. */
  readonly #thinking = new Map<string | undefined, Row | undefined>();

  constructor(agents: Agents) {
    this.#agents = agents;
  }

  has(entry: LogEntry): boolean {
    return this.#rows.has(entry);
  }

  /** The view has been given a snapshot. */
  caughtUp(): void {
    this.isViewBehind = false;
    this.#rows.clear();
    this.#thinking.clear();
  }

  /** Its next changes reach the view in a snapshot. */
  drop(entry: LogEntry): void {
    this.#rows.delete(entry);
  }

  /** Gives a new answer or reasoning its row. */
  add(entry: LogEntry): void {
    const { role, subagentRunId: agent } = entry.message;
    const isAnswer = role === 'assistant' || role === 'reasoning';
    const row = isAnswer ? (this.#thinking.get(agent) ?? { writer: this.#agents.writer(agent, true) }) : undefined;
    if (row) this.#rows.set(entry, row);
    this.#thinking.set(agent, role === 'reasoning' ? row : undefined);
  }

  /** The first token of a text, a reasoning or a call. `next` goes on with a row that has ended or had another id. */
  begin(entry: LogEntry, fields: Values): AgentEvent[] {
    const row = this.#rows.get(entry);
    const chunk_position = row?.hasStarted ? 'next' : 'first';
    const isNextThought = entry.message.role === 'reasoning' && row?.hasReasoning;
    if (row) Object.assign(row, { hasStarted: true, hasReasoning: false });
    return this.token(entry, { ...(isNextThought ? thought('\n\n') : fields), chunk_position });
  }

  think(entry: LogEntry, delta: string): AgentEvent[] {
    const row = this.#rows.get(entry);
    if (row) row.hasReasoning = true;
    return this.token(entry, thought(delta));
  }

  write(entry: LogEntry, content: string): AgentEvent[] {
    const writer = this.#rows.get(entry)?.writer;
    if (!writer) return this.token(entry, {});
    // Nearly every token takes this path, so its object has one fixed shape.
    return [{ type: 'token', message: { id: entry.message.id, type: 'AIMessageChunk', content }, writer }];
  }

  token(entry: LogEntry, fields: Values): AgentEvent[] {
    const writer = this.#rows.get(entry)?.writer;
    this.isViewBehind ||= !writer;
    return writer
      ? [{ type: 'token', message: { id: entry.message.id, type: 'AIMessageChunk', ...fields }, writer }]
      : [];
  }
}

function thought(text: string): Values {
  return { additional_kwargs: { reasoning_content: text } };
}
