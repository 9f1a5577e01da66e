import { test as base, expect } from '@playwright/test';
import { Chat } from './chat';

interface Fixtures {
  chat: Chat;
  /** The console lines that a test causes on purpose. */
  expectedErrors: RegExp | undefined;
  cleanConsole: void;
}

/** Fails on any error or warning in the console of any tab, and on any request that leaves the machine. */
export const test = base.extend<Fixtures>({
  expectedErrors: [undefined, { option: true }],
  chat: ({ page }, use) => use(new Chat(page)),
  cleanConsole: [
    async ({ context, expectedErrors }, use) => {
      const problems: string[] = [];
      context.on('console', (message) => {
        const isProblem = ['error', 'warning'].includes(message.type()) && !expectedErrors?.test(message.text());
        if (isProblem) problems.push(`${message.text()} (${message.location().url})`);
      });
      context.on('weberror', (error) => problems.push(String(error.error())));
      await context.route(
        ({ hostname }) => hostname !== '127.0.0.1',
        (route) => {
          problems.push(`A request to ${route.request().url()}`);
          return route.abort();
        },
      );
      await use();
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
