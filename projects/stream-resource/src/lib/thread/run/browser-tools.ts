import { describe, StreamResourceError, usageError } from '../../protocol/error';
import { asString, getOwn, isRecord, type Values } from '../../protocol/json';
import type { Interrupt } from '../../protocol/wire';
import { asJson } from '../../protocol/write-json';
import { fingerprint } from '../../state/fingerprint';
import { abortable } from '../abort';
import { TOOL_INTERRUPTED } from '../errors';
import type { BrowserToolRunner, Member } from '../member';
import { questionsIn } from '../outbox/answers';
import { newSubmission } from '../outbox/create-entry';
import { isStored } from '../outbox/delivery';
import { type Answer, ofKind } from '../outbox/entry';
import type { Attempt } from '../outbox/outbox';
import { lastingOptions } from '../outbox/rules';
import type { Parts } from '../parts';
import type { Claim } from './claim';
import { checkStanding } from './check-standing';

interface ToolRequest {
  interrupt: Interrupt;
  name: string;
  callId: string | undefined;
  /** Tells one call from another, also where a node's second interrupt has the first one's id. */
  key: string;
  args: Values;
  member: Member;
  tool: BrowserToolRunner | { execute: BrowserToolRunner };
}

/** Runs the tools that a graph asks the page for, with the payload of the SDK's headless tools. Each call runs once. */
export class BrowserTools {
  readonly #parts: Parts;
  /** The attempt that answers each call. */
  readonly #answering = new Map<string, Attempt>();
  /** The calls whose fate this page knows, or has told the user that it does not. */
  readonly #known = new Set<string>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** A call that is asked for again after its answer is left to the user, or the two sides could go on for ever. */
  handles(interrupt: Interrupt): boolean {
    const request = this.#read(interrupt);
    return !!request && !(request.callId && this.#isAnswered(request));
  }

  /**
   * Queues one answer for the calls that are asked for and have not been started. Returns whether there were any.
   *
   * @param paused The attempt whose run has asked. The answer carries it on, and resolves its promise.
   */
  queueNew(paused?: Attempt): boolean {
    const { link, model, outbox } = this.#parts;
    const requests = (link.platform.canStream ? model.interrupts : [])
      .flatMap((interrupt) => this.#read(interrupt) ?? [])
      // Without a call id, only its answer having arrived tells that this is the next call.
      .filter((request) => !this.#answering.has(request.key) || (!request.callId && this.#isAnswered(request)));
    if (!requests.length) return false;
    const { member } = requests[0]!;
    const asked = questionsIn(model);
    const entry: Answer = {
      ...newSubmission(member.defaults(), paused && lastingOptions(paused.entry)),
      kind: 'answer',
      answers: Object.fromEntries(requests.map(({ interrupt }) => [interrupt.id, null])),
      questions: requests.map(({ interrupt }) => asked.get(interrupt.id)!),
    };
    const attempt = outbox.queue(entry, member, true, { outcome: paused?.outcome, resolve: paused?.resolve });
    for (const { key } of requests) this.#answering.set(key, attempt);
    return true;
  }

  /** The results, by interrupt id, of the calls that such an answer is for. */
  async run(answer: Answer, sender: Member, claim: Claim, signal: AbortSignal): Promise<Values> {
    // Not the thread's lock, since a tool may wait for the user. Another tab waits here until this one has answered.
    await abortable(signal, Promise.all([claim.take('tools', signal), this.#parts.outbox.stored.loaded]));
    const results = answer.questions!.map(async (interrupt) => {
      const request = this.#read(interrupt, sender);
      if (!request) throw usageError('The page no longer has the tool that the agent asks for.');
      return [interrupt.id, await this.#resultOf(request, answer, signal)];
    });
    return Object.fromEntries(await abortable(signal, Promise.all(results)));
  }

  async #resultOf(request: ToolRequest, answer: Answer, signal: AbortSignal): Promise<unknown> {
    const { outbox, model } = this.#parts;
    const { key: id, interrupt, tool, args } = request;
    const recorded = ofKind(outbox.entries, 'result').find((result) => result.id === id);
    if (recorded) return recorded.value;
    await this.#recordStart(request, answer, signal);
    signal.throwIfAborted();
    let value: unknown;
    try {
      // A result that is not JSON fails here, as the tool's error, and not in every resume.
      const result = await (typeof tool === 'function' ? tool(args, { signal }) : tool.execute(args, { signal }));
      value = asJson(result, [args, model.conversation.values]);
    } catch (error) {
      if (signal.aborted) return null;
      value = { error: describe(error) };
    }
    outbox.dispatch({ type: 'noted', entry: { kind: 'result', id, interruptId: interrupt.id, value } });
    return value;
  }

  /** Every tab of the browser can read that a call was started, a guest's too, so the record holds nothing else. */
  async #recordStart({ key, name, args }: ToolRequest, answer: Answer, signal: AbortSignal): Promise<void> {
    const { link, model } = this.#parts;
    const { startedCalls } = link.address;
    const call = `${link.id}/${fingerprint([key, args, model.head?.checkpointId ?? ''])}`;
    if (this.#known.has(call)) return;
    const wasStarted = await startedCalls.get(call).catch(() => undefined);
    if (wasStarted) await checkStanding(this.#parts, answer, signal);
    this.#known.add(call);
    if (!wasStarted) return startedCalls.set(call, `{"at":${Date.now()}}`).catch(() => undefined);
    const message = `The page closed while the tool "${name}" ran, so it may have had its effect. retry() runs it again.`;
    throw new StreamResourceError('busy', message, { reason: TOOL_INTERRUPTED });
  }

  #isAnswered({ key }: ToolRequest): boolean {
    const attempt = this.#answering.get(key);
    return !!attempt && isStored(attempt.entry);
  }

  /** @param sender A ref that may have left the thread since it took the call. */
  #read(interrupt: Interrupt, sender?: Member): ToolRequest | undefined {
    const { id, value } = interrupt;
    const call = isRecord(value) && value['type'] === 'tool' && (value['toolCall'] ?? value['tool_call']);
    if (!isRecord(call)) return undefined;
    const name = asString(call['name']) ?? '';
    const members = [sender ?? [], this.#parts.publisher.members].flat();
    const member = members.findLast(({ browserTools }) => getOwn(browserTools, name));
    const callId = asString(call['id']);
    const args = isRecord(call['args']) ? call['args'] : {};
    return (
      member && { interrupt, name, callId, key: `${id} ${callId}`, args, member, tool: member.browserTools[name]! }
    );
  }
}
