import { describe } from '../protocol/error';
import { asString, getOwn, isRecord, type Values } from '../protocol/json';
import type { Interrupt } from '../protocol/wire';
import { abortable } from './abort';
import type { BrowserToolRunner, Member } from './member';
import { createSubmission, type Submission } from './submission';
import type { Thread } from './thread';

interface ToolRequest {
  interruptId: string;
  callId: string | undefined;
  /** Tells one call from another, also where a node's second interrupt has the first one's id. */
  key: string;
  args: Values;
  member: Member;
  run: BrowserToolRunner;
}

/** Runs the tools that a graph asks the page for, with the payload of the SDK's headless tools. */
export class BrowserTools {
  readonly #thread: Thread;
  /** The submission that answers each call. */
  readonly #answering = new Map<string, Submission>();
  readonly #results = new Map<string, unknown>();

  constructor(thread: Thread) {
    this.#thread = thread;
  }

  /** A call that is asked for again after its answer is left to the user, or the two sides could go on for ever. */
  handles(interrupt: Interrupt): boolean {
    const request = this.#read(interrupt);
    return !!request && !(request.callId && this.#answering.get(request.key)?.isApplied);
  }

  /** A resume that runs the tools which are asked for and have not been started. */
  takeNew(): Submission | undefined {
    const requests = this.#thread.model.interrupts
      .flatMap((interrupt) => this.#read(interrupt) ?? [])
      .filter(({ key, callId }) => {
        const earlier = this.#answering.get(key);
        // Without a call id, only its answer having arrived tells that this is the next call.
        return !earlier || (!callId && earlier.isApplied && this.#results.delete(key));
      });
    if (!requests.length || !this.#thread.platform.canStream) return undefined;
    const submission = createSubmission('continue', requests[0]!.member, {
      answers: Object.fromEntries(requests.map(({ interruptId }) => [interruptId, null])),
    });
    submission.prepare = async (signal): Promise<void> => {
      const results = await abortable(signal, Promise.all(requests.map((request) => this.#run(request, signal))));
      requests.forEach(({ interruptId }, at) => (submission.answers![interruptId] = results[at]));
    };
    for (const { key } of requests) this.#answering.set(key, submission);
    return submission;
  }

  /** A result is kept, so that a resume that is retried does not run the tool again. */
  async #run({ key, run, args }: ToolRequest, signal: AbortSignal): Promise<unknown> {
    if (this.#results.has(key)) return this.#results.get(key);
    let result: unknown;
    try {
      // A result that is not JSON fails here, as the tool's error, and not in every resume.
      result = JSON.parse(JSON.stringify(await run(args, { signal })) ?? 'null');
    } catch (error) {
      if (signal.aborted) return null;
      result = { error: describe(error) };
    }
    this.#results.set(key, result);
    return result;
  }

  #read({ id, value }: Interrupt): ToolRequest | undefined {
    const call = isRecord(value) && value['type'] === 'tool' && (value['toolCall'] ?? value['tool_call']);
    if (!isRecord(call)) return undefined;
    const name = asString(call['name']) ?? '';
    const member = this.#thread.publisher.members.findLast(({ browserTools }) => getOwn(browserTools, name));
    const callId = asString(call['id']);
    const args = isRecord(call['args']) ? call['args'] : {};
    return member && { interruptId: id, callId, key: `${id} ${callId}`, args, member, run: member.browserTools[name]! };
  }
}
