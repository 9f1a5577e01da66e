import type { RunOutcome } from 'stream-resource';
import { isChange, type Network } from '../network';
import type { Request, Server } from '../server';
import type { Story } from '../story';

/** One user's time in one tab, up to a refresh or a change of user. */
export interface Visit {
  user: string;
  network: Network;
  /** The threads that the user has opened. */
  threadIds: Set<string | null>;
  /** When each question first showed. */
  shown: Map<string, number>;
  isOver: boolean;
}

/** Something that a user asked for. Its label is its text, note or answer, so it can be found wherever it goes. */
export interface Wish {
  label: string;
  kind: 'send' | 'edit' | 'write' | 'answer' | 'regenerate';
  visit: Visit;
  /** `null` before the thread exists. */
  threadId: string | null;
  /** The question that it answers, or the label of the message that it edits or answers anew. */
  target?: string;
  /** The questions on the screen when the user asked for it, or for it to be retried. */
  seen: Set<string>;
  madeAt: number;
  sentAt?: number;
  takenBack?: 'discarded' | 'replaced';
  /** Its own, and those of the retries that can have meant nothing else. */
  outcomes: RunOutcome[];
}

export const labelsIn = (text: string): string[] => text.match(/<[a-z]+\d+>/g) ?? [];
export const isInput = ({ kind }: Wish) => kind === 'send' || kind === 'edit' || kind === 'write';

/** What the users have asked for. It checks each request against that as it leaves the page. */
export class Ledger {
  readonly wishes: Wish[] = [];

  constructor(
    private readonly server: Server,
    private readonly story: Story,
  ) {}

  add(fields: Pick<Wish, 'kind' | 'visit' | 'threadId' | 'target' | 'seen'>): Wish {
    const wish = { ...fields, label: `<${fields.kind}${this.wishes.length}>`, madeAt: Date.now(), outcomes: [] };
    this.story.trace(`  ${wish.label} ${wish.target ?? ''}`);
    this.wishes.push(wish);
    return wish;
  }

  /** The earlier decisions on the same matter are taken back. */
  replaceWith(wish: Wish): void {
    for (const earlier of this.wishes) {
      const isRival = earlier.visit === wish.visit && earlier.kind === wish.kind && earlier.target === wish.target;
      if (isRival && earlier !== wish) earlier.takenBack ??= 'replaced';
    }
  }

  namedIn(text: string): Wish[] {
    const labels = labelsIn(text);
    return this.wishes.filter(({ label }) => labels.includes(label));
  }

  /** The users whose words, answers or threads' state are in this text. */
  usersIn(text: string): (string | undefined)[] {
    const { graph, threads } = this.server;
    return [
      ...this.namedIn(text).map(({ visit }) => visit.user),
      ...labelsIn(text).flatMap((label) => graph.writings.get(label)?.run.thread.user ?? []),
      ...[...threads.values()].filter(({ id }) => text.includes(id)).map(({ user }) => user),
    ];
  }

  checkRequest(request: Request, visit: Visit): void {
    const { report, trace } = this.story;
    const threadId = request.url.pathname.split('/')[2];
    const owner = this.server.threads.get(threadId!)?.user;
    if (owner && owner !== request.user && !visit.threadIds.has(threadId!)) {
      report(`${request.user} asks for a thread of ${owner}'s that they did not open`);
    }
    for (const wish of this.namedIn(request.text)) {
      if (wish.visit.user !== request.user) report(`${request.user} sends another user's input: ${wish.label}`);
      if (!isChange(request)) continue;
      trace(`  ${wish.label} leaves`);
      wish.sentAt = Date.now();
      if (wish.takenBack) report(`what was ${wish.takenBack} is sent: ${wish.label}`);
      if (threadId !== (wish.threadId ?? threadId)) report(`input goes to another thread: ${wish.label}`);
      // An answer that a stop made the server forget is read from the list of runs, by any page.
      const isKnown = wish.kind === 'answer' && this.server.runs.some((run) => run.request.text.includes(wish.label));
      if (wish.visit.isOver && !isKnown) report(`input outlives its user's visit: ${wish.label}`);
    }
  }
}
