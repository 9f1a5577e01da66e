import type { BaseMessage, StreamResourceRef } from 'stream-resource';
import { labelOf } from './graph';
import type { Published } from './published';
import type { Run, Server } from './server';

export interface State {
  messages: BaseMessage[];
  owner?: string;
  steps?: number;
}

export type Agent = StreamResourceRef<State>;

export const isLeftover = ({ delivery }: BaseMessage) => delivery === 'stopped' || delivery === 'failed';

/** Checks what must hold at every publish, for as long as one thread stays on the screen. */
export class Watcher {
  readonly customEvents: string[] = [];
  /** The page may have missed events, so position may not tell which stored message a streamed one became. */
  mayHaveGap = false;
  /** A retry runs a node again, and its answer replaces the part that it left. */
  hasRetried = false;
  private shown = new Map<string, BaseMessage>();
  private readonly vanished = new Set<string>();

  constructor(
    private readonly server: Server,
    private readonly published: Published,
    /** The thread to which each of the user's messages was sent, by label. */
    private readonly isTypedHere: (label: string) => boolean,
    private readonly report: (fault: string) => void,
  ) {}

  hear(event: unknown): void {
    const text = JSON.stringify(event);
    // A custom event does not say which attempt sent it.
    const isBlind = this.server.runs.some(({ id, hidRestart }) => hidRestart && text.includes(id));
    if (!isBlind && this.customEvents.includes(text)) this.report(`a custom event came twice: ${text}`);
    this.customEvents.push(text);
  }

  /** What has gone may come back: a rollback restores what its run replaced, and may itself come too late. */
  forgive(): void {
    this.vanished.clear();
  }

  check(agent: Agent): void {
    const { report } = this;
    const messages = agent.messages();
    const threadId = agent.threadId();
    this.published.add([agent.value(), agent.toolCalls(), agent.interrupts(), agent.nodes(), agent.nextNodes()]);
    if (agent.value().messages !== messages) report('value() and messages() differ');
    if (new Set(messages.map(({ key }) => key)).size < messages.length) report('two messages share a key');
    const owners = [agent.value().owner, ...agent.interrupts().map(({ value }) => String(value).split(' ')[0])];
    if (owners.some((owner) => owner && owner !== threadId)) report("another thread's state shows");

    const shown = new Map<string, BaseMessage>();
    for (const message of messages) {
      const label = labelOf(message.text);
      const writing = this.server.graph.writings.get(label);
      if (shown.has(label)) {
        if (!this.isUndecidable(label)) report(`a message shows twice: ${label}`);
        continue;
      }
      shown.set(label, message);
      if (!label || (writing && !writing.text.startsWith(message.text))) report(`text is garbled: ${message.text}`);
      else if (writing ? writing.run.thread.id !== threadId : !this.isTypedHere(label)) {
        report(`another thread's message shows: ${label}`);
      }
      if (this.isUndecidable(label)) continue;
      const before = this.shown.get(label);
      if (this.vanished.has(label)) report(`a message went and came back: ${label}`);
      if (before && !message.text.startsWith(before.text)) report(`text rewound: ${label}`);
      if (before && before.key !== message.key) report(`a key changed: ${label}`);
    }
    for (const [label, before] of this.shown) if (!shown.has(label)) this.vanish(label, before);
    this.shown = shown;
  }

  private vanish(label: string, before: BaseMessage): void {
    const writing = this.server.graph.writings.get(label);
    // What the user typed may wait in queue() meanwhile. That none of it is lost is checked at the end.
    if (!writing || writing.isInternal || writing.attempt < writing.run.attempt) return;
    if ((writing.run as Run).isRolledBack) return;
    this.vanished.add(label);
    if (isLeftover(before) && !this.hasRetried && !this.isUndecidable(label)) {
      this.report(`a partial answer was dropped: ${label}`);
    }
  }

  private isUndecidable(label: string): boolean {
    return this.mayHaveGap && !!this.server.graph.writings.get(label)?.isAnonymous;
  }
}
