import { advise, StreamResourceError, toStreamError } from 'stream-resource/internal';
import { sleep } from './abort';
import type { Link } from './link';

const FIRST_DELAY_MS = 200;

/** Paces attempts to reach the server, and gives up when it has been out of reach for too long. */
export class Backoff {
  readonly #link: Link;
  readonly #signal: AbortSignal;
  #attempts = 0;
  #lostAt: number | undefined;

  constructor(link: Link, signal: AbortSignal) {
    this.#link = link;
    this.#signal = signal;
  }

  /** The server has answered, so the time to give up starts over. */
  reached(): void {
    this.#lostAt = undefined;
  }

  /** The connection was sound, so the next attempt may come quickly. */
  reset(): void {
    this.#lostAt = undefined;
    this.#attempts = 0;
  }

  /** Waits before the next attempt. Throws `failure` if it cannot pass, and a `network` error when it is too late. */
  async wait(failure?: StreamResourceError): Promise<void> {
    if (failure && !failure.retryable) throw failure;
    const { maxDelayMs, giveUpMs } = this.#link.member.reconnect;
    const left = (this.#lostAt ??= Date.now()) + giveUpMs - Date.now();
    const asked = failure?.retryAfterMs ?? 0;
    if (left <= 0 || asked > left) {
      throw new StreamResourceError(
        'network',
        `${advise('The server was out of reach for too long.', ngDevMode && 'Call retry() to pick the run up again.')} ${failure?.message ?? ''}`,
        { cause: failure, retryAfterMs: failure?.retryAfterMs },
      );
    }
    // Jitter keeps all the clients of a restarted server from coming back at once.
    const delay = Math.min(maxDelayMs, FIRST_DELAY_MS * 2 ** this.#attempts++) * (0.5 + Math.random() / 2);
    // The browser coming back cuts our own pause short, but not one that the server asked for.
    if (asked) await sleep(asked, this.#signal);
    await sleep(Math.max(0, Math.min(delay, left - asked)), this.#signal, (wake) =>
      this.#link.onWake(() => {
        // A network that has just come up may well fail once more.
        this.#attempts = 0;
        wake();
      }),
    );
  }

  /** Repeats a request until it succeeds, or at most `attempts` times. */
  async repeat<Result>(request: () => Promise<Result>, attempts = Infinity): Promise<Result> {
    for (;;) {
      try {
        return await request();
      } catch (error) {
        if (--attempts <= 0) throw error;
        await this.wait(toStreamError(error));
      }
    }
  }
}
