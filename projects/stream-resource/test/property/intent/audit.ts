import type { Checkpoint } from '../checkpoints';
import type { Decision } from '../graph';
import { EVENT_MS, type Run, type Server, START_MS } from '../server';
import type { Story } from '../story';
import type { World } from '../world';
import { isInput, type Ledger, type Wish } from './ledger';

/** How many trips, there or back, may lie between a page's look at the thread and the arrival of its request. */
const BLIND_TRIPS = 12;

const claimsSuccess = ({ outcomes }: Wish) => outcomes.some(({ status }) => /success|interrupted/.test(status));

/** Holds what the server did against what the users asked for and were told. */
export class Audit {
  constructor(
    private readonly server: Server,
    private readonly world: World,
    private readonly ledger: Ledger,
    private readonly story: Story,
  ) {}

  check(): void {
    for (const wish of this.ledger.wishes) {
      if (isInput(wish)) this.checkInput(wish);
      else if (wish.kind === 'answer') this.checkAnswer(wish);
      else this.checkRegeneration(wish);
    }
  }

  /** The checkpoints that took this input in. */
  storesOf({ label }: Wish): Checkpoint[] {
    const { runs, writes } = this.server;
    return [
      ...writes.filter(({ request }) => request.text.includes(label)).map(({ checkpoint }) => checkpoint),
      ...runs
        .filter(({ body }) => body.input?.messages?.at(-1)!.content === label)
        .flatMap((run) => made(run, 'input')),
    ];
  }

  private checkInput(wish: Wish): void {
    const { report } = this.story;
    const stores = this.storesOf(wish);
    // A message that the server has left on a dead branch may be sent again.
    const isDead = (store: Checkpoint) =>
      this.server.runs.find(({ id }) => id === store.runId)?.hasOverlapped && !descends(stores.at(-1), store);
    if (stores.filter((store) => !isDead(store)).length > 1) report(`input was applied twice: ${wish.label}`);
    if (!stores.length && claimsSuccess(wish)) report(`input was reported as stored, and is not: ${wish.label}`);
    // An edit leaves the approval where it is, on the old branch.
    if (wish.kind === 'edit') return;
    for (const question of stores.flatMap(({ parent }) => this.openAt(parent))) {
      if (wish.seen.has(question)) continue;
      const isOwn = (this.server.graph.askers.get(question) as Run).request.from === wish.visit.network;
      // A page does not hear of another tab's run until it looks.
      if (isOwn || wish.visit.shown.get(question)! < wish.sentAt!) {
        report(`input passed an approval that its user had not seen: ${wish.label}`);
      }
    }
  }

  private checkAnswer(wish: Wish): void {
    const { report } = this.story;
    const { label, target, outcomes } = wish;
    const decisions = this.server.graph.decisions.filter(({ answer }) => answer === label);
    for (const { question, run } of decisions) {
      if (question !== target && !this.wasRaced(run as Run)) report(`a decision went to another question: ${label}`);
    }
    if (claimsSuccess(wish) && !decisions.some(({ question }) => question === target) && !this.leftNoTrace(wish)) {
      report(`a decision was reported as taken, and was not: ${label}`);
    }
    for (const { error } of outcomes) {
      if (error?.status === 400) report(`a refused answer is not explained: ${label}`);
      if (error?.reason === 'already-answered' && !this.hasRival(wish)) {
        report(`an answer was refused as late, though nothing came before it: ${label}`);
      }
    }
  }

  /** Counts, since a regeneration has no label on the wire. Of those that replaced each other, one may fork. */
  private checkRegeneration(wish: Wish): void {
    const { target, visit, label } = wish;
    const isAlike = (other: Wish) => other.kind === 'regenerate' && other.target === target;
    const asked = this.ledger.wishes.filter((other) => isAlike(other) && other.visit.network === visit.network);
    const runs = this.server.runs.filter(({ request, body, thread }) => {
      const start = thread.checkpoints.find(({ id }) => id === body.checkpoint?.checkpoint_id);
      return (
        request.from === visit.network && !body.input?.messages && start?.values.messages.at(-1)?.content === target
      );
    });
    const later = asked.slice(asked.indexOf(wish));
    const since = runs.filter(
      (run) => run.createdAt >= wish.madeAt && [...made(run, 'fork'), ...made(run, 'input')].length,
    );
    const mayGo = later.length + asked.filter((other) => !later.includes(other) && !other.takenBack).length;
    if (since.length > mayGo) this.story.report(`a turn was regenerated more often than asked: ${label}`);
    if (claimsSuccess(wish) && !runs.length) this.story.report(`a regeneration was reported, and not made: ${label}`);
  }

  /** The questions of a checkpoint that no run had been given an answer to. */
  private openAt(checkpoint: Checkpoint | undefined): string[] {
    const isAnswered = (id: string, value: string) =>
      this.server.runs.some(({ body }) => this.targetOf(body.command?.resume?.[id]) === value);
    return (checkpoint?.tasks ?? []).flatMap(({ interrupts, result }) =>
      interrupts.filter(({ id, value }) => !result && !isAnswered(id, value)).map(({ value }) => value),
    );
  }

  private targetOf(answer: unknown): string | undefined {
    return this.ledger.wishes.find(({ label }) => label === answer)?.target;
  }

  /** Another tab's change came between this page's last look and the start of its run, where no client can see it. */
  private wasRaced({ thread, request: { from }, createdAt }: Run): boolean {
    const { looks, runs, writes } = this.server;
    const look = looks.findLast((look) => look.from === from && look.at <= createdAt);
    if (!look || createdAt - look.at > BLIND_TRIPS * this.world.latencyMs) return false;
    return [...writes, ...runs.map((run) => ({ ...run, at: run.createdAt }))].some(
      (rival) =>
        rival.thread === thread &&
        rival.request.from !== from &&
        rival.at >= look.at &&
        rival.at <= createdAt + START_MS + EVENT_MS,
    );
  }

  /**
   * A race whose winner no page can tell. A rival answer that ends no step writes no checkpoint. And without its own
   * run's unbroken stream, a page cannot tell whether the thread moved on before that run or after it.
   */
  private leftNoTrace({ label, target }: Wish): boolean {
    const { runs, graph } = this.server;
    const raced = runs.find((run) => run.request.text.includes(label) && this.wasRaced(run));
    const isSilent = ({ question, run }: Decision) => question === target && !made(run as Run, 'loop').length;
    return !!raced && (!!raced.wasRejoined || graph.decisions.some(isSilent));
  }

  /** Whether anything else has reached the thread since the question was first asked. */
  private hasRival({ target, label }: Wish): boolean {
    const { runs, writes } = this.server;
    const asker = runs.find(({ log }) => log.some(({ frame }) => frame.includes(target!)))!;
    const later = runs.slice(runs.indexOf(asker) + 1).filter(({ thread }) => thread === asker.thread);
    const isWritten = writes.some(({ thread, at }) => thread === asker.thread && at >= asker.createdAt);
    return isWritten || later.some(({ request }) => !request.text.includes(label));
  }
}

function made({ id, thread }: Run, source: Checkpoint['source']): Checkpoint[] {
  return thread.checkpoints.filter((checkpoint) => checkpoint.runId === id && checkpoint.source === source);
}

function descends(checkpoint: Checkpoint | undefined, from: Checkpoint): boolean {
  return !!checkpoint && (checkpoint === from || descends(checkpoint.parent, from));
}
