import { type Injector, untracked } from '@angular/core';
import type { Interrupt, PageDescription } from 'stream-resource';
import type { BrowserToolRunner as Runner, PageCall, PageHooks, Values } from 'stream-resource/internal';
import { describePage, type Fact, type Offer } from './describe-page';
import { pageSettled } from './settled';
import type { PageTool } from './tool';
import { checkArgs } from './tool-schema';

/** The tools and context that the living components give one ref. */
export class Page implements PageHooks {
  readonly #injector: Injector;
  readonly #browserTools: object;
  readonly #changed: () => void;
  readonly #offers = new Set<Offer>();
  readonly #facts = new Set<Fact>();
  readonly #approvals = new WeakMap<Interrupt, Interrupt>();

  /** @param changed Makes the thread look again at the calls that wait. */
  constructor(options: { injector?: Injector; browserTools?: object }, changed: () => void) {
    this.#injector = options.injector!;
    this.#browserTools = options.browserTools ?? {};
    this.#changed = changed;
  }

  addTool(offer: Offer): () => void {
    this.#offers.add(offer);
    this.#changed();
    return () => {
      this.#offers.delete(offer);
      this.#changed();
    };
  }

  addFact(fact: Fact): () => void {
    this.#facts.add(fact);
    return () => this.#facts.delete(fact);
  }

  async describe(followsTool: boolean, signal: AbortSignal): Promise<PageDescription> {
    await pageSettled(this.#injector, followsTool, signal);
    return untracked(() => describePage([...this.#offers], [...this.#facts], this.#browserTools));
  }

  runnerFor(call: PageCall, wasOffered: boolean): Runner | undefined {
    const tool = this.#find(call.name);
    const isOurs = tool ? !needsApproval(tool, call.args) : wasOffered;
    return isOurs ? (args, { signal }) => this.#run(call.name, args, signal, undefined) : undefined;
  }

  present(interrupt: Interrupt, { name, args, callId: id }: PageCall): Interrupt {
    const tool = this.#find(name);
    if (!tool || !needsApproval(tool, args)) return interrupt;
    const description = typeof tool.confirm === 'string' ? tool.confirm : undefined;
    const value = {
      actionRequests: [{ id, name, args, description }],
      reviewConfigs: [{ actionName: name, allowedDecisions: ['approve', 'reject'] }],
    };
    if (!this.#approvals.has(interrupt)) this.#approvals.set(interrupt, { ...interrupt, value });
    return this.#approvals.get(interrupt)!;
  }

  decided({ name }: PageCall, decision: Values, wasStarted: boolean): { run: Runner } | { result: unknown } {
    // The user has approved the tool that is on screen, and not one of that name on the next page.
    const approved = this.#find(name);
    if (decision['type'] === 'approve') return { run: (args, { signal }) => this.#run(name, args, signal, approved) };
    const doubt = wasStarted ? ' It had been approved and started before, so it may have had its effect.' : '';
    return { result: { error: `The user rejected this call.${doubt} ${decision['message'] ?? ''}`.trim() } };
  }

  async #run(name: string, given: Values, signal: AbortSignal, approved: PageTool | undefined): Promise<unknown> {
    await pageSettled(this.#injector, !this.#find(name), signal);
    const tool = this.#find(name);
    if (!tool) throw new Error(`The tool "${name}" is no longer on the page, and did not run.`);
    const checked = await checkArgs(tool, given);
    if ('mismatch' in checked) throw new Error(checked.mismatch);
    if (tool.confirm && tool !== approved) throw new Error('The page has changed, so the tool did not run.');
    signal.throwIfAborted();
    return tool.execute(checked.args, { signal });
  }

  /** Neither of two tools with one name runs. */
  #find(name: string): PageTool | undefined {
    const [offer, twin] = [...this.#offers].filter((one) => one.name === name);
    return twin ? undefined : offer?.tool;
  }
}

/** The user is not asked about arguments that the schema is known to refuse. */
function needsApproval(tool: PageTool, args: Values): boolean {
  return !!tool.confirm && !('mismatch' in checkArgs(tool, args));
}
