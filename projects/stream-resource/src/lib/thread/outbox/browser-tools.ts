import { describe } from '../../protocol/error';
import { asString, getOwn, isRecord, type Values } from '../../protocol/json';
import type { Interrupt } from '../../protocol/wire';
import { abortable } from '../abort';
import type { BrowserToolRunner, Member } from '../member';
import { type Asking, questionsIn } from './answers';
import { intentBase, type RunOptions } from './intent';
import { Submission } from './submission';
import { createTurn, type Turn } from './turn';

interface ToolRequest {
  interrupt: Interrupt;
  callId: string | undefined;
  /** Tells one call from another, also where a node's second interrupt has the first one's id. */
  key: string;
  args: Values;
  member: Member;
  tool: BrowserToolRunner | { execute: BrowserToolRunner };
}

/** Runs the tools that a graph asks the page for, with the payload of the SDK's headless tools. */
export class BrowserTools {
  readonly #members: () => readonly Member[];
  /** The submission that answers each call. */
  readonly #answering = new Map<string, Submission>();
  readonly #results = new Map<string, unknown>();

  constructor(members: () => readonly Member[]) {
    this.#members = members;
  }

  /** A call that is asked for again after its answer is left to the user, or the two sides could go on for ever. */
  handles(interrupt: Interrupt): boolean {
    const request = this.#read(interrupt);
    return !!request && !(request.callId && this.#answering.get(request.key)?.isStored);
  }

  /** An answer that runs the tools which are asked for and have not been started. */
  takeNew(asking: Asking, options?: RunOptions): Turn | undefined {
    const requests = asking.interrupts
      .flatMap((interrupt) => this.#read(interrupt) ?? [])
      .filter(({ key, callId }) => {
        const earlier = this.#answering.get(key);
        // Without a call id, only its answer having arrived tells that this is the next call.
        return !earlier || (!callId && earlier.isStored && this.#results.delete(key));
      });
    if (!requests.length) return undefined;
    const byId = (results: unknown[]): Values =>
      Object.fromEntries(requests.map(({ interrupt }, at) => [interrupt.id, results[at]]));
    const { member } = requests[0]!;
    const asked = questionsIn(asking);
    const submission = new Submission({
      ...intentBase(member.defaults(), options),
      kind: 'answer',
      answers: byId([]),
      questions: requests.map(({ interrupt }) => asked.get(interrupt.id)!),
      compute: (signal) =>
        abortable(signal, Promise.all(requests.map((request) => this.#run(request, signal)))).then(byId),
    });
    for (const { key } of requests) this.#answering.set(key, submission);
    return createTurn(submission, member);
  }

  /** A result is kept, so that a resume that is retried does not run the tool again. */
  async #run({ key, tool, args }: ToolRequest, signal: AbortSignal): Promise<unknown> {
    if (this.#results.has(key)) return this.#results.get(key);
    const run = typeof tool === 'function' ? tool : tool.execute.bind(tool);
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

  #read(interrupt: Interrupt): ToolRequest | undefined {
    const { id, value } = interrupt;
    const call = isRecord(value) && value['type'] === 'tool' && (value['toolCall'] ?? value['tool_call']);
    if (!isRecord(call)) return undefined;
    const name = asString(call['name']) ?? '';
    const member = this.#members().findLast(({ browserTools }) => getOwn(browserTools, name));
    const callId = asString(call['id']);
    const args = isRecord(call['args']) ? call['args'] : {};
    return member && { interrupt, callId, key: `${id} ${callId}`, args, member, tool: member.browserTools[name]! };
  }
}
