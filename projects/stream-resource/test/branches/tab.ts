// Shared by the specs of branches, approvals, tools and subgraphs.
import type { StreamResourceRef } from 'stream-resource';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { agentUrl } from '../support/server';

type Agent = StreamResourceRef;

export const user = (content: string) => ({ messages: [{ role: 'user', content }] });
export const texts = (agent: Agent) => agent.messages().map(({ text }) => text);
export const questions = (agent: Agent) =>
  agent.interrupts().map(({ value }) => (value as { question: string }).question);
export const idle = (agent: Agent) => eventually(() => !agent.isLoading());

/** A browser tab with one ref. */
export function tab(assistantId: string, options = {}) {
  let current = page();
  const open = (threadId?: string | null): Agent =>
    current.open({ apiUrl: agentUrl(), assistantId, threadId, ...options });
  const self = {
    agent: open(),
    /** Reloads the page, and waits for the thread's state. */
    async refresh(other?: string): Promise<Agent> {
      const threadId = other ?? self.agent.threadId();
      current.close();
      current = page();
      self.agent = open(threadId);
      await eventually(() => self.agent.messages().length > 0 && !self.agent.isThreadLoading());
      return self.agent;
    },
    /** A second component on the same thread. */
    another: (): Agent => open(self.agent.threadId()),
  };
  return self;
}

/** What a "‹ 2/3 ›" control under each message says. */
export const counters = (agent: Agent) =>
  agent.messages().map((message) => {
    const { index, branches } = agent.versions(message);
    return `${index + 1}/${branches.length}`;
  });

export const expectCounters = (agent: Agent, expected: string[]) =>
  eventually(() => expect(counters(agent)).toEqual(expected));

/** Selects a version of the message at a position, once that version is known. */
export async function showVersion(agent: Agent, at: number, version: number) {
  const branches = () => agent.versions(agent.messages()[at]!).branches;
  await eventually(() => branches().length > Math.max(1, version));
  await agent.setBranch(branches()[version]!);
}
