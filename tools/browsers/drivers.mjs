// Debian's Firefox and WebKit behind one interface. Playwright drives only its own builds of them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import puppeteer from 'puppeteer-core';

/**
 * @typedef {object} Driver
 * @property {(url: string) => Promise<unknown>} open
 * @property {() => Promise<unknown>} reload
 * @property {(expression: string) => Promise<unknown>} evaluate
 * @property {(selector: string, text: string) => Promise<unknown>} type With real key presses.
 * @property {(selector: string) => Promise<unknown>} click
 * @property {(selector: string, path: string) => Promise<unknown>} pickFile
 * @property {() => Promise<unknown>} close
 */

/**
 * Tries until `attempt` no longer throws, for a minute.
 * @template Result
 * @param {() => Promise<Result>} attempt
 * @returns {Promise<Result>}
 */
export async function eventually(attempt) {
  for (const deadline = Date.now() + 60_000; ; await sleep(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** @type {() => Promise<Driver>} */
export async function firefox() {
  const executablePath = process.env['FIREFOX_PATH'] ?? '/usr/bin/firefox-esr';
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath, timeout: 120_000 });
  const page = await browser.newPage();
  return {
    open: (url) => page.goto(url),
    reload: () => page.reload(),
    evaluate: (expression) => page.evaluate(expression),
    type: (selector, text) => page.type(selector, text),
    click: (selector) => page.click(selector),
    async pickFile(selector, path) {
      const input = await page.waitForSelector(selector);
      await (await input?.toElement('input'))?.uploadFile(path);
    },
    close: () => browser.close(),
  };
}

/** @type {() => Promise<number>} WebKitWebDriver does not tell the port that it picks. */
async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/** @type {() => Promise<Driver>} Through W3C WebDriver. WebKit has no headless mode, so it gets a virtual screen. */
export async function webkit() {
  const port = await freePort();
  // A process group, so that the screen and the browser end with the driver.
  const child = spawn('xvfb-run', ['-a', 'WebKitWebDriver', `--port=${port}`], { detached: true, stdio: 'ignore' });
  await once(child, 'spawn');
  // On exit, so also after a failure or a signal, which does not reach another process group.
  child.unref();
  process.once('exit', () => child.exitCode === null && process.kill(-Number(child.pid)));
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

  /** @type {(path: string, body?: object, method?: string) => Promise<Record<string, string>>} */
  async function call(path, body, method = body ? 'POST' : 'GET') {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit refused ${path}: ${value.error}. ${value.message}`);
    return value;
  }

  await eventually(() => call('/status'));
  const { sessionId } = await call('/session', { capabilities: {} });
  const session = `/session/${sessionId}`;
  /** @type {(selector: string, action: string, body: object) => Promise<unknown>} */
  async function act(selector, action, body) {
    const [id] = Object.values(await call(`${session}/element`, { using: 'css selector', value: selector }));
    return call(`${session}/element/${id}/${action}`, body);
  }
  return {
    open: (url) => call(`${session}/url`, { url }),
    reload: () => call(`${session}/refresh`, {}),
    evaluate: (expression) => call(`${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
    type: (selector, text) => act(selector, 'value', { text: text.replaceAll('\n', '\ue007') }),
    click: (selector) => act(selector, 'click', {}),
    pickFile: (selector, text) => act(selector, 'value', { text }),
    close: () => call(session, undefined, 'DELETE'),
  };
}
