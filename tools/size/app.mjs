import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DIST } from '../package/library.mjs';

const folder = mkdtempSync(join(tmpdir(), 'stream-resource-size-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

/** @type {(name: string, content: string | object) => void} */
const write = (name, content) =>
  writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));

mkdirSync(join(folder, 'node_modules'));
for (const name of readdirSync('node_modules')) {
  symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name), 'junction');
}
cpSync(DIST, join(folder, 'node_modules/stream-resource'), { recursive: true });

const options = { browser: 'main.ts', index: 'index.html', tsConfig: 'tsconfig.json', outputPath: 'out' };
write('angular.json', {
  version: 1,
  // The later builds reuse what the first has made of Angular's own packages.
  cli: { analytics: false, cache: { environment: 'all' } },
  projects: {
    app: {
      projectType: 'application',
      root: '',
      architect: { build: { builder: '@angular/build:application', options } },
    },
  },
});
write('package.json', { private: true });
write('tsconfig.json', {
  compilerOptions: { strict: true, skipLibCheck: true, module: 'preserve', target: 'es2022', types: [] },
  files: ['main.ts'],
});
write('index.html', '<!doctype html><html><head></head><body><app-root></app-root></body></html>');
write(
  'chat.ts',
  `import { Component } from '@angular/core';
  import { streamResource } from 'stream-resource';
  import { Chat } from 'stream-resource/ui';
  @Component({ imports: [Chat], template: '<sr-chat [agent]="agent" />' })
  export default class ChatPage { agent = streamResource({ assistantId: 'chat' }); }`,
);

const ROUTES = {
  none: '',
  lazy: "{ path: 'chat', loadComponent: () => import('./chat') }",
  eager: "{ path: 'chat', component: ChatPage }",
};
const PROVIDERS = "provideStreamResource({ apiUrl: '/api' }, withLiveUpdates()), provideChatUi({ imageOrigins: [] })";

/**
 * Runs `ng build` on a routed app.
 * @param {{ chat: keyof typeof ROUTES, hasProviders: boolean }} app
 * @returns {number} The gzipped bytes of the scripts that its page names.
 */
export function firstLoad({ chat, hasProviders }) {
  write(
    'main.ts',
    `import { Component } from '@angular/core';
    import { bootstrapApplication } from '@angular/platform-browser';
    import { provideRouter, RouterOutlet } from '@angular/router';
    import { provideStreamResource, withLiveUpdates } from 'stream-resource';
    import { provideChatUi } from 'stream-resource/ui';
    import ChatPage from './chat';
    @Component({ selector: 'app-root', imports: [RouterOutlet], template: '<router-outlet />' }) class App {}
    bootstrapApplication(App, { providers: [provideRouter([${ROUTES[chat]}]), ${hasProviders ? PROVIDERS : ''}] });`,
  );
  const ng = resolve('node_modules/@angular/cli/bin/ng.js');
  execFileSync(process.execPath, [ng, 'build'], { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  /** @type {(name: string) => Buffer} */
  const read = (name) => readFileSync(join(folder, 'out/browser', name));
  const scripts = new Set(String(read('index.html')).match(/[\w-]+\.js/g));
  return [...scripts].reduce((sum, name) => sum + gzipSync(read(name)).length, 0);
}
