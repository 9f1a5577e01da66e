import { afterEach } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { type EnvironmentProviders, provideZonelessChangeDetection } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { BrowserTestingModule, platformBrowserTesting } from '@angular/platform-browser/testing';
import { type BaseMessage, provideStreamResource } from 'stream-resource';

export const apiUrl = process.env['AGENT_URL']!;

TestBed.initTestEnvironment(BrowserTestingModule, platformBrowserTesting());
afterEach(() => void TestBed.resetTestingModule());

/** Loads the page anew. */
export function start(...providers: EnvironmentProviders[]) {
  TestBed.resetTestingModule().configureTestingModule({
    providers: [provideZonelessChangeDetection(), provideStreamResource({ apiUrl }), providers],
  });
}

export const create = <T>(construct: () => T) => TestBed.runInInjectionContext(construct);
export const say = (content: string) => ({ messages: [{ role: 'user', content }] });
export const texts = (agent: { messages(): BaseMessage[] }) => agent.messages().map(({ text }) => text);

/** Repeats `check` until it neither throws nor returns `false`. */
export async function until(check: () => unknown) {
  for (const deadline = Date.now() + 20_000; ; await sleep(20)) {
    try {
      if ((await check()) !== false) return;
      throw new Error(`Still false: ${check}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Asks the server without the library. */
export async function request<T>(method: string, path: string, body?: unknown): Promise<T> {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(apiUrl + path, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
  return response.json();
}
