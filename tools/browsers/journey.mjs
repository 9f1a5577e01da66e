// What a user does in the chat of e2e/page: stream, approve, attach, and reload with a draft.
import assert from 'node:assert/strict';
import { eventually } from './drivers.mjs';

const BOX = 'sr-composer textarea';
const ANSWERS = 'sr-message[data-type=ai] .sr-text';
const DRAFT = 'Not sent yet';

/** @type {(driver: import('./drivers.mjs').Driver, url: string, file: { path: string, base64: string }) => Promise<void>} */
export async function journey(driver, url, file) {
  /** @type {(selector: string, property?: string) => Promise<string[]>} */
  const read = async (selector, property = 'textContent') =>
    /** @type {string[]} */ (
      await driver.evaluate(`[...document.querySelectorAll('${selector}')].map((node) => node.${property})`)
    );
  /** @type {(selector: string, pattern: RegExp, property?: string) => Promise<void>} */
  const shows = (selector, pattern, property) =>
    eventually(async () => assert.match((await read(selector, property)).join('\n'), pattern, selector));
  const isIdle = () => eventually(async () => assert.deepEqual(await read('[data-action=stop]'), []));
  /** @type {(text: string) => Promise<unknown>} */
  const send = (text) => driver.type(BOX, `${text}\n`);

  await driver.open(url);
  await shows(BOX, /^TEXTAREA$/, 'tagName');
  await send('Tell me a long story');
  await shows('sr-message[data-delivery=streaming] strong', /^Day 1\./);
  await shows(ANSWERS, /Day 20\./);
  await isIdle();
  const days = Array.from({ length: 20 }, (_, day) => `Day ${day + 1}.`);
  assert.deepEqual(await read(`${ANSWERS} strong`), days, 'The story has each day once.');

  await send('Email ada@example.com');
  await shows('[data-action=approve]', /Approve/);
  await isIdle();
  await eventually(() => driver.click('[data-action=approve]'));
  await shows(ANSWERS, /Sent "Lunch on Friday" to ada@example.com/);
  await isIdle();

  await driver.pickFile('sr-composer input[type=file]', file.path);
  await shows('sr-composer img', /^1$/, 'naturalWidth');
  await send('Look');
  await shows(ANSWERS, /I got an image/);
  await isIdle();
  const thread = await driver.evaluate(`new URLSearchParams(location.search).get('thread')`);
  const state = await (await fetch(new URL(`api/threads/${thread}/state`, url))).text();
  assert.ok(state.includes(file.base64), 'The server has stored the file.');

  const answers = await read(ANSWERS);
  await driver.type(BOX, DRAFT);
  await driver.reload();
  await eventually(async () => assert.deepEqual(await read(ANSWERS), answers));
  await shows('sr-message[data-type=human] img', /^1$/, 'naturalWidth');
  await shows(BOX, new RegExp(`^${DRAFT}$`), 'value');
}
