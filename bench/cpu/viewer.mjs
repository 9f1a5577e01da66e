// A page that reads all that the library shows of a thread, on a virtual clock.
import { loadApplication } from './application.mjs';
import { installClock } from './clock.mjs';

/**
 * @typedef {object} Page
 * @property {import('stream-resource').StreamResourceRef} agent
 * @property {() => import('stream-resource').Approval[]} approvals
 * @property {() => import('stream-resource').UiMessage[]} cards
 * @property {() => number} heard How many custom events it has had.
 * @property {() => void} read Reads every signal and view.
 */

export const API_URL = 'http://127.0.0.1';
const READ_MS = 10;

export const { library, injector } = await loadApplication();
const { isSignal } = await import('@angular/core');
/** @type {Page[]} */
const pages = [];
/** @type {((ms: number) => void) | undefined} */
let advance;

/** @type {(options: { fetch: import('./fake-fetch.mjs').Fetch, threadId?: string }) => Page} */
export function openPage(options) {
  let heard = 0;
  const onCustomEvent = () => heard++;
  const agent = library.streamResource({ assistantId: 'agent', apiUrl: API_URL, onCustomEvent, injector, ...options });
  const [approvals, cards] = [library.pendingApprovals(agent), library.uiMessages(agent)];
  const views = [
    ...Object.values(agent).filter(isSignal),
    approvals,
    cards,
    library.conversationTurns(agent),
    library.structuredOutput(agent, ({ node }) => node === 'agent'),
    library.sharedState(agent, 'document'),
  ];
  const page = { agent, approvals, cards, heard: () => heard, read: () => views.forEach((view) => view()) };
  pages.push(page);
  return page;
}

/** @returns {void} */
export function render() {
  advance?.(READ_MS);
  for (const page of pages) page.read();
}

/**
 * Renders, with the versions of every message, until what that asks for has come.
 * @returns {Promise<void>}
 */
export async function settle() {
  for (let pass = 0; pass < 20; pass++) {
    for (const { agent } of pages) for (const message of agent.messages()) agent.versions(message);
    await new Promise(setImmediate);
    render();
  }
}

/** @type {(work: () => Promise<unknown>) => Promise<number>} */
export async function cpuMs(work) {
  globalThis.gc?.();
  advance = installClock();
  const started = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(started);
  return (user + system) / 1000;
}
