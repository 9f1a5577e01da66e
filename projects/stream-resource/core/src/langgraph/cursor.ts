import { isRecord, type StreamEvent } from 'stream-resource/internal';

/** How far a run's stream has been read, so that whatever a server replays is taken once. */
export class Cursor {
  /** `-1` asks for the whole run. */
  lastEventId = '-1';
  #attempt: number | undefined;
  readonly #seen = new Set<string>();
  /** For servers whose events have no id: how many this attempt has sent, and how many this replay has. */
  #sent = 0;
  #position = 0;

  /**
   * - `restart`: the server has started the run over, and this is the first event of that attempt.
   * - `astray`: it has, and we have missed the start. Ask again from `lastEventId`.
   */
  read({ event, data, id }: StreamEvent): 'new' | 'repeat' | 'restart' | 'astray' {
    let isRestart = false;
    if (event === 'metadata') isRestart = this.#begin(data);
    else if (this.#attempt && Array.isArray(data) && data[1]?.run_attempt > this.#attempt && event !== 'custom') {
      // Ids start again with each attempt, so the server has taken our last id for one of the new attempt's.
      if (this.lastEventId !== '-1') {
        this.lastEventId = '-1';
        return 'astray';
      }
      isRestart = this.#begin({ attempt: data[1].run_attempt });
    }
    if (id) {
      if (this.#seen.size === this.#seen.add(id).size) return 'repeat';
      this.lastEventId = id;
    } else if (this.#position++ < this.#sent) return 'repeat';
    else this.#sent++;
    return isRestart ? 'restart' : 'new';
  }

  /** A replay begins with `metadata`. A server that sends none is taken to replay when it is asked for everything. */
  reconnect(): void {
    this.#position = this.#attempt || this.lastEventId !== '-1' ? this.#sent : 0;
  }

  /** Returns whether this is a later attempt than the one that has been read. */
  #begin(metadata: unknown): boolean {
    const named = isRecord(metadata) ? metadata['attempt'] : undefined;
    const attempt = typeof named === 'number' ? named : (this.#attempt ?? 1);
    const isRestart = attempt > (this.#attempt ?? attempt);
    this.#attempt = attempt;
    this.#position = 0;
    if (isRestart) {
      this.#seen.clear();
      this.#sent = 0;
    }
    return isRestart;
  }
}
