import assert from 'node:assert/strict';
import { forwardTo, withGateway } from './gateway.mjs';
import { refuseWarnings } from './journey.mjs';
import { chat, conversation, expect, send, visit } from './visit.mjs';

/** @typedef {import('./journey.mjs').Journey} Journey */
/** @typedef {import('@playwright/test').Page} Page */

/**
 * Builds what the schematics left in an `ng new --ssr` app, whose only route is prerendered.
 * @param {Journey} journey
 * @returns {Promise<void>}
 */
export async function prerender(journey) {
  const { app } = journey;
  app.edit('angular.json', (text) => text.replace('"allowedHosts": []', '"allowedHosts": ["127.0.0.1"]'));
  await visitBuild(journey, 'prerendered', async (page) => {
    assert.match(app.read('dist/app/browser/index.html'), /How can I help/);
    await reloadSlowly(page, () => send(page, 'Early'));
    await expect(conversation(page)).toContainText('You said: Early');
    await chat(page);
  });
}

/**
 * Follows docs/ssr.md. Only a development build reports a hydration mismatch, so `ng serve` is visited too.
 * @param {Journey} journey
 * @returns {Promise<void>}
 */
export async function renderThreads(journey) {
  const { app, agentUrl, browser, screenshots } = journey;
  /** @type {(file: string, imports: string, from: string | RegExp, to: string) => void} */
  const change = (file, imports, from, to) =>
    app.edit(`src/app/${file}`, (text) => {
      assert.notEqual(text.replace(from, to), text, `${file} has no ${from}.`);
      return `${imports}\n${text.replace(from, to)}`;
    });

  change(
    'app.config.ts',
    "import { withTransferState } from 'stream-resource';",
    "'/api' }",
    '$&, withTransferState()',
  );
  change(
    'app.config.server.ts',
    "import { inject, REQUEST } from '@angular/core'; import { provideStreamResource } from 'stream-resource';",
    'providers: [',
    `$& provideStreamResource(() => ({
      apiUrl: '${agentUrl}',
      headers: { cookie: inject(REQUEST)?.headers.get('cookie') },
    })),`,
  );
  change(
    'chat/chat.ts',
    "import { routeThread } from 'stream-resource/router';",
    "assistantId: 'chat'",
    '$&, ...routeThread()',
  );
  change(
    'app.routes.ts',
    "import { Chat } from './chat/chat';",
    '[]',
    "[{ path: '', component: Chat }, { path: 'chat/:threadId', component: Chat }]",
  );
  change('app.routes.server.ts', '', '= [', "$& { path: 'chat/:threadId', renderMode: RenderMode.Server },");
  change('app.ts', '', /import \{ Chat \}.*|Chat, /g, '');
  app.edit('src/app/app.html', () => '<router-outlet />');

  const screenshot = `${screenshots}-thread-serve.png`;
  refuseWarnings(await app.serve((url) => visit(browser, { url, screenshot }, reloadInMidRun)));
  await visitBuild(journey, 'thread', reloadInMidRun);
}

/**
 * @param {Journey} journey
 * @param {string} name The screenshot's.
 * @param {(page: Page) => Promise<void>} use
 * @returns {Promise<void>}
 */
async function visitBuild({ app, agentUrl, browser, screenshots }, name, use) {
  refuseWarnings(await app.ng('build', '--configuration=production'));
  const output = await app.serveBuild((appUrl) =>
    withGateway(agentUrl, forwardTo(appUrl), (port) =>
      visit(browser, { url: `http://127.0.0.1:${port}/`, screenshot: `${screenshots}-${name}-build.png` }, use),
    ),
  );
  refuseWarnings(output);
}

/**
 * @param {Page} page
 * @returns {Promise<void>}
 */
async function reloadInMidRun(page) {
  const log = conversation(page);
  const texts = log.locator('sr-message > .sr-text');
  await send(page, 'Hello');
  await expect(page).toHaveURL(/\/chat\/[\w-]{36}$/);
  await expect(log).toContainText('You said: Hello');
  await send(page, 'Tell me a long story');
  await expect(log).toContainText('Day 1.');

  const rendered = await reloadSlowly(page, async () => {
    await expect(texts).toHaveText(['Hello', 'You said: Hello', 'Tell me a long story']);
    return page.evaluateHandle(() =>
      Array.from(document.querySelectorAll('sr-message, sr-message *, sr-composer textarea')),
    );
  });
  const answer = texts.nth(3);
  await expect(answer).toContainText('Day 1.');
  await expect(answer, 'The run is joined before it ends.').not.toContainText('Day 20.');
  const replaced = await rendered.evaluate((all) => all.filter((one) => !one.isConnected).map((one) => one.outerHTML));
  assert.deepEqual(replaced, [], "Hydration keeps the server's elements.");

  await expect(page.getByRole('button', { name: 'Stop' })).toBeHidden();
  const days = Array.from({ length: 20 }, (_, at) => `Day ${at + 1}.`);
  assert.deepEqual((await answer.innerText()).match(/Day \d+\./g), days);
}

/**
 * Reloads, and holds the app's script back while `meanwhile` has the server's HTML to itself.
 * @template T
 * @param {Page} page
 * @param {() => Promise<T>} meanwhile
 * @returns {Promise<T>}
 */
async function reloadSlowly(page, meanwhile) {
  /** @type {Promise<import('@playwright/test').Route>} */
  const script = new Promise((hold) => void page.route(/\/main[\w-]*\.js/, hold, { times: 1 }));
  await page.reload({ waitUntil: 'commit' });
  await page.waitForFunction("document.readyState === 'interactive'");
  const result = await meanwhile();
  await (await script).continue();
  return result;
}
