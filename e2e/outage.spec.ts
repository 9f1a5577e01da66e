import type { Page } from '@playwright/test';
import { preview } from 'vite';
import routes from '../projects/demo-app/proxy.conf.mjs';
import { startAgentServer } from '../tools/servers/agent-server.mjs';
import { expectAccessible } from './support/accessible';
import { Chat } from './support/chat';
import { expect, test } from './support/test';

/** Well below the 20 s of silence after which the library would notice by itself. */
const SIGN = { timeout: 10_000 };

test.use({ expectedErrors: /Failed to load resource/ });

/** The demo behind its own proxy settings, in the Vite that `ng serve` runs, with an agent server that can be stopped. */
async function startOwnDemo(demoUrl: string, storage: string) {
  const agent = await startAgentServer({ graphs: 'demo', workers: 6, storage, env: { DEMO_MODEL: '' } });
  const api = { ...routes['/api/'], target: agent.url, rewrite: (path: string) => path.slice('/api'.length) };
  const proxy = { '/api/': api, '/': { target: demoUrl, ws: true } };
  const vite = await preview({
    configFile: false,
    logLevel: 'silent',
    build: { outDir: storage },
    preview: { host: '127.0.0.1', port: 0, proxy },
  });
  return { agent, url: vite.resolvedUrls!.local[0]!, close: () => Promise.all([agent.stop(), vite.close()]) };
}

test('each page shows that the server has stopped, and recovers by itself', async ({ baseURL, context }, info) => {
  test.slow();
  const demo = await startOwnDemo(baseURL!, info.outputPath());
  const alerts = (page: Page, landmark: 'main' | 'navigation') => page.getByRole(landmark).getByRole('alert');
  async function open(path: string) {
    const tab = new Chat(await context.newPage());
    await tab.page.goto(demo.url + path);
    return tab;
  }
  try {
    const [chat, travel, research] = [await open('chat'), await open('chat'), await open('research')];
    const { page: canvas } = await open('canvas');
    await travel.ask('Hello');
    await travel.page.getByRole('link', { name: 'Checkpoints' }).click();
    await travel.page.getByLabel('Message for the new branch').fill('Tell me a long story');
    await research.box.fill('Tides');
    await Promise.all([chat.startStory(), travel.button('Fork here').click()]);
    await expect(travel.answers).toContainText('Day 1.');
    await research.box.press('Enter');
    await research.page.locator('.node.running').first().waitFor();

    await demo.agent.stop();
    const running = [chat, travel, research].map(({ page }) => page);
    await Promise.all(running.map((page) => expect(alerts(page, 'main')).toContainText('Reconnecting', SIGN)));
    await canvas.getByRole('textbox', { name: 'Document' }).fill('Typed meanwhile');
    await expect(alerts(canvas, 'main')).toContainText('Not saved');
    const { page: late } = await open('chat');
    await expect(alerts(late, 'navigation')).toBeVisible();
    await expectAccessible(late, 'demo-outage-list');
    await expectAccessible(travel.page, 'demo-outage');

    await demo.agent.restart();
    for (const page of [...running, canvas, late]) await expect(page.getByRole('alert')).toHaveCount(0);
    await expect(canvas.getByText('Saved', { exact: true })).toBeVisible();
    await expect(late.getByRole('navigation', { name: 'Threads' })).toContainText('Hello');
    await expect(research.page.getByRole('region', { name: 'Report' })).toContainText('Tides');
  } finally {
    for (const page of context.pages()) await page.close();
    await demo.close();
  }
});
