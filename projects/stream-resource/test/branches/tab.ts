// Shared by the specs of branches, approvals, tools and subgraphs.
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { agentUrl } from '../support/server';

export const user = (content: string) => ({ messages: [{ role: 'user', content }] });
export const texts = (agent) => agent.messages().map(({ text }) => text);
export const questions = (agent) => agent.interrupts().map(({ value }) => value.question);
export const idle = (agent) => eventually(() => !agent.isLoading());

/** A browser tab with one ref. */
export function tab(assistantId: string, options = {}) {
  let current = page();
  const open = (threadId?: string | null) => current.open({ apiUrl: agentUrl(), assistantId, threadId, ...options });
  const self = {
    agent: open(),
    /** Reloads the page, and waits for the thread's state. */
    async refresh(threadId = self.agent.threadId()) {
      current.close();
      current = page();
      self.agent = open(threadId);
      await eventually(() => self.agent.messages().length > 0 && !self.agent.isThreadLoading());
      return self.agent;
    },
    /** A second component on the same thread. */
    another: () => open(self.agent.threadId()),
  };
  return self;
}

/** What a "‹ 2/3 ›" control under each message says. */
export const counters = (agent) =>
  agent.messages().map((message) => {
    const { index, branches } = agent.versions(message);
    return `${index + 1}/${branches.length}`;
  });

export const expectCounters = (agent, expected: string[]) =>
  eventually(() => expect(counters(agent)).toEqual(expected));

/** Selects a version of the message at a position, once that version is known. */
export async function showVersion(agent, at: number, version: number) {
  const branches = () => agent.versions(agent.messages()[at]).branches;
  await eventually(() => branches().length > Math.max(1, version));
  await agent.setBranch(branches()[version]);
}
