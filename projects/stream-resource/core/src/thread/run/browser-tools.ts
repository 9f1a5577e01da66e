import {
  asJson,
  asString,
  type BrowserToolRunner,
  describe,
  getOwn,
  type Interrupt,
  isRecord,
  type PageCall,
  StreamResourceError,
  toList,
  usageError,
  type Values,
} from 'stream-resource/internal';
import { fingerprint } from 'stream-resource/internal/client';
import { abortable, sleep } from '../abort';
import { TOOL_INTERRUPTED } from '../errors';
import type { Member } from '../member';
import { questionsIn } from '../outbox/answers';
import { newSubmission } from '../outbox/create-entry';
import { isStored } from '../outbox/delivery';
import { type Answer, ofKind, type ToolResult } from '../outbox/entry';
import type { Attempt } from '../outbox/outbox';
import { answeredBy, isUsers, lastingOptions } from '../outbox/rules';
import type { Parts } from '../parts';
import { CallOwnership } from './call-ownership';
import type { Claim } from './claim';
import { checkStanding } from './check-standing';

interface Call extends PageCall {
  interrupt: Interrupt;
  /** Tells one call from another, also where a node's second interrupt has the first one's id. */
  key: string;
}

interface ToolRequest extends Call {
  member: Member;
  run: BrowserToolRunner;
}

/** How long a tab that has only followed a run lets the tab that started it claim its calls. */
const HEAD_START_MS = 500;

/** Runs the tools that a graph asks the page for, with the payload of the SDK's headless tools. Each call runs once. */
export class BrowserToolCalls {
  readonly ownership: CallOwnership;
  readonly #parts: Parts;
  /** The attempt that answers each call. */
  readonly #answering = new Map<string, Attempt>();
  /** Until then, no tool starts. */
  #yieldsUntil = 0;
  /** The calls whose fate this page knows, or has told the user that it does not. */
  readonly #known = new Set<string>();
  /** What tools have returned after the user's Stop. Only `retry()` sends that, so it is not in the outbox. */
  readonly #afterStop = new Map<string, unknown>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.ownership = new CallOwnership(parts);
  }

  /** The interrupts that no tool answers by itself, with a call that needs the user's consent as an approval. */
  leftToUser(interrupts: readonly Interrupt[]): Interrupt[] {
    return interrupts.flatMap((interrupt) => {
      const call = callIn(interrupt);
      // A call that is asked for again after its answer is left to the user, or the two sides could go on for ever.
      if (!call || (call.callId && this.#isAnswered(call))) return interrupt;
      if (this.#read(interrupt)) return [];
      const { members } = this.#parts.publisher;
      return members.findLast(({ page }) => page.hooks)?.page.hooks!.present(interrupt, call) ?? interrupt;
    });
  }

  /**
   * Queues one answer for the calls that are asked for and have not been started. Returns whether there were any.
   *
   * @param paused The attempt whose run has asked. The answer carries it on, and resolves its promise.
   */
  queueNew(paused?: Attempt): boolean {
    const { link, model, outbox } = this.#parts;
    if (!paused) this.ownership.rested();
    const decided = outbox.waiting.flatMap((entry) => answeredBy(entry) ?? []);
    const requests = (link.platform.canStream ? model.interrupts : [])
      .filter(({ id }) => !decided.includes(id))
      .flatMap((interrupt) => this.#read(interrupt) ?? [])
      // Without a call id, only its answer having arrived tells that this is the next call.
      .filter((request) => !this.#answering.has(request.key) || (!request.callId && this.#isAnswered(request)));
    if (!requests.length) return false;
    const { member } = requests[0]!;
    if (member.page.hooks && paused?.entry.kind === 'join') this.#yieldsUntil = Date.now() + HEAD_START_MS;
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

  /** What an answer sends, by interrupt id. Runs the tools that it is for, and those that the user has approved in it. */
  async answersOf(answer: Answer, sender: Member, claim: Claim, signal: AbortSignal): Promise<Values | undefined> {
    const { answers = {}, questions = [] } = answer;
    const calls = questions.flatMap((question) => callIn(question) ?? []);
    const own = isUsers(answer) ? calls.filter(({ interrupt }) => decisionIn(answers[interrupt.id])) : calls;
    if (!own.length) return answer.answers;
    if (this.#yieldsUntil > Date.now()) await sleep(this.#yieldsUntil - Date.now(), signal);
    // Not the thread's lock, since a tool may wait for the user. Another tab waits here until this one has answered.
    await abortable(signal, Promise.all([claim.take('tools', signal), this.#parts.outbox.stored.loaded]));
    // Another tab may have rejected the call.
    if (isUsers(answer)) await checkStanding(this.#parts, answer, signal);
    const results = own.map(async (call) => {
      const { id } = call.interrupt;
      const decision = decisionIn(answers[id]);
      const next = decision
        ? sender.page.hooks?.decided(call, decision, await this.#wasStarted(call))
        : this.#read(call.interrupt, sender);
      if (!next) throw usageError('The page no longer has the tool that the agent asks for.');
      return [id, 'run' in next ? await this.#resultOf(call, next.run, answer, signal) : next.result];
    });
    return { ...answers, ...Object.fromEntries(await abortable(signal, Promise.all(results))) };
  }

  async #resultOf(call: Call, run: BrowserToolRunner, answer: Answer, signal: AbortSignal): Promise<unknown> {
    const { outbox, model } = this.#parts;
    const { key: id, interrupt, args } = call;
    const recorded = this.#recorded(call);
    if (recorded) return recorded.value;
    let value = this.#afterStop.get(id);
    if (!this.#afterStop.delete(id)) {
      await this.#recordStart(call, answer, signal);
      signal.throwIfAborted();
      try {
        // A result that is not JSON fails here, as the tool's error, and not in every resume.
        value = asJson(await run(args, { signal }), [args, model.conversation.values]);
      } catch (error) {
        if (signal.aborted) return null;
        value = { error: describe(error) };
      }
    }
    if (signal.aborted) this.#afterStop.set(id, value);
    else outbox.dispatch({ type: 'noted', entry: { kind: 'result', id, interruptId: interrupt.id, value } });
    return value;
  }

  /** Every tab of the browser can read that a call was started, a guest's too, so the record holds nothing else. */
  async #recordStart(call: Call, answer: Answer, signal: AbortSignal): Promise<void> {
    const record = this.#recordName(call);
    if (this.#known.has(record)) return;
    const wasStarted = await this.#wasStarted(call);
    if (wasStarted) await checkStanding(this.#parts, answer, signal);
    this.#known.add(record);
    if (!wasStarted)
      return this.#parts.link.address.startedCalls.set(record, `{"at":${Date.now()}}`).catch(() => undefined);
    const message = `The page closed while the tool "${call.name}" ran, so it may have had its effect. retry() runs it again.`;
    throw new StreamResourceError('busy', message, { reason: TOOL_INTERRUPTED });
  }

  async #wasStarted(call: Call): Promise<boolean> {
    return !!(await this.#parts.link.address.startedCalls.get(this.#recordName(call)).catch(() => undefined));
  }

  #recordName({ key, args }: Call): string {
    const { link, model } = this.#parts;
    return `${link.id}/${fingerprint([key, args, model.head?.checkpointId ?? ''])}`;
  }

  #isAnswered({ key }: Call): boolean {
    const attempt = this.#answering.get(key);
    return !!attempt && isStored(attempt.entry);
  }

  #recorded({ key }: Call): ToolResult | undefined {
    return ofKind(this.#parts.outbox.entries, 'result').find(({ id }) => id === key);
  }

  /** @param sender A ref that may have left the thread since it took the call. */
  #read(interrupt: Interrupt, sender?: Member): ToolRequest | undefined {
    const call = callIn(interrupt);
    if (!call) return undefined;
    const recorded = this.#recorded(call);
    for (const member of [sender ?? [], this.#parts.publisher.members].flat().reverse()) {
      const tool = getOwn(member.browserTools, call.name);
      if (tool) return { ...call, member, run: typeof tool === 'function' ? tool : tool.execute.bind(tool) };
      // A result needs no tool, which may have navigated away from its own page.
      if (recorded) return { ...call, member, run: () => recorded.value };
      const run =
        this.ownership.has(interrupt.id) && member.page.hooks?.runnerFor(call, this.ownership.offered.has(call.name));
      if (run) return { ...call, member, run };
    }
    return undefined;
  }
}

function callIn(interrupt: Interrupt): Call | undefined {
  const { id, value } = interrupt;
  const call = isRecord(value) && value['type'] === 'tool' && (value['toolCall'] ?? value['tool_call']);
  if (!isRecord(call)) return undefined;
  const callId = asString(call['id']);
  const args = isRecord(call['args']) ? call['args'] : {};
  return { interrupt, name: asString(call['name']) ?? '', callId, key: `${id} ${callId}`, args };
}

/** As `pendingApprovals()` writes one. */
function decisionIn(answer: unknown): Values | undefined {
  return isRecord(answer) ? toList(answer['decisions']).find(isRecord) : undefined;
}
