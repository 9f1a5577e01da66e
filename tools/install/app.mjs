import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify, stripVTControlCharacters } from 'node:util';

const NG = 'node_modules/@angular/cli/bin/ng.js';
const COMMAND_TIMEOUT_MS = 20 * 60_000;
const SERVE_TIMEOUT_MS = 5 * 60_000;

// The built server would listen on every interface, and cannot tell which free port it took.
const START_BUILT_SERVER = `
  const { reqHandler } = await import('./dist/app/server/server.mjs');
  const server = (await import('node:http')).createServer(reqHandler);
  server.listen(0, '127.0.0.1', () => console.log('Local: http://127.0.0.1:' + server.address().port + '/'));`;

/** @typedef {{ version: string, ssr: boolean }} Template Angular's version, and the `--ssr` of `ng new`. */

/** An app as `ng new` writes it. Its dependencies are kept between runs, and all else is put back. */
export class App {
  /**
   * @param {string} folder
   * @param {string} node The Node executable to run it with.
   */
  constructor(folder, node) {
    this.folder = folder;
    this.node = node;
    // A user's shell has neither the settings of this `npm run` nor this workspace's programs.
    const outside = Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_local)|LANGGRAPH_API|LANGSMITH_API)/.test(name),
    );
    const paths = (process.env['PATH'] ?? '').split(delimiter).filter((path) => !path.includes('node_modules'));
    this.env = {
      ...Object.fromEntries(outside),
      PATH: [dirname(node), ...paths].join(delimiter),
      NG_CLI_ANALYTICS: 'false',
      npm_config_audit: 'false',
      npm_config_fund: 'false',
    };
  }

  /**
   * @param {Template} template
   * @returns {Promise<void>}
   */
  async reset(template) {
    const pristine = `${this.folder}.pristine`;
    if (!existsSync(pristine) || !existsSync(join(this.folder, 'node_modules'))) await this.#create(template, pristine);
    const stale = readdirSync(this.folder).filter((name) => name !== 'node_modules');
    for (const name of [...stale, 'node_modules/stream-resource']) remove(join(this.folder, name));
    cpSync(pristine, this.folder, { recursive: true });
  }

  /**
   * @param {Template} template
   * @param {string} pristine
   * @returns {Promise<void>}
   */
  async #create({ version, ssr }, pristine) {
    const draft = `${pristine}.draft`;
    for (const folder of [this.folder, pristine, draft]) remove(folder);
    mkdirSync(this.folder, { recursive: true });
    const options = ['--directory=.', '--defaults', '--skip-git', '--skip-install', `--ssr=${ssr}`];
    await this.run('npx', '--yes', `@angular/cli@${version}`, 'new', 'app', ...options);
    // The CLI asks for packages of its own patch version, which a registry mirror may not have yet.
    this.edit('package.json', (text) => text.replace(/("@angular\/(?:build|ssr)": "\^\d+\.\d+)\.\d+"/g, '$1.0"'));
    await this.run('npm', 'install');
    cpSync(this.folder, draft, { recursive: true, filter: (path) => basename(path) !== 'node_modules' });
    renameSync(draft, pristine);
  }

  /**
   * @param {string} file
   * @returns {string}
   */
  read(file) {
    return readFileSync(join(this.folder, file), 'utf8');
  }

  /**
   * @param {string} file
   * @param {(text: string) => string} change
   * @returns {void}
   */
  edit(file, change) {
    writeFileSync(join(this.folder, file), change(this.read(file)));
  }

  /**
   * @param {string} command
   * @param {string[]} args
   * @returns {Promise<string>} All that it printed.
   */
  async run(command, ...args) {
    const options = { cwd: this.folder, env: this.env, timeout: COMMAND_TIMEOUT_MS };
    const { stdout, stderr } = await promisify(execFile)(command, args, options).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
    return stripVTControlCharacters(stdout + stderr);
  }

  /**
   * @param {string[]} args
   * @returns {Promise<string>}
   */
  ng(...args) {
    return this.run(this.node, NG, ...args);
  }

  /**
   * Runs `ng serve` for as long as `use` takes.
   * @param {(url: string) => Promise<void>} use
   * @returns {Promise<string>} All that it printed.
   */
  serve(use) {
    return this.#listen([NG, 'serve', '--host=127.0.0.1', '--port=0'], async (url) => {
      // With SSR, Angular 20.3 answers 404 for a moment after it has printed its address.
      for (let tries = 0; tries < 50 && (await fetch(url, { method: 'HEAD' })).status === 404; tries++)
        await setTimeout(200);
      await use(url);
    });
  }

  /**
   * Runs the server that `ng build` made of src/server.ts for as long as `use` takes.
   * @param {(url: string) => Promise<void>} use
   * @returns {Promise<string>} All that it printed.
   */
  serveBuild(use) {
    return this.#listen(['--input-type=module', '--eval', START_BUILT_SERVER], use);
  }

  /**
   * @param {string[]} args Node's.
   * @param {(url: string) => Promise<void>} use
   * @returns {Promise<string>}
   */
  async #listen(args, use) {
    const child = spawn(this.node, args, { cwd: this.folder, env: this.env, timeout: SERVE_TIMEOUT_MS });
    const ended = once(child, 'exit');
    let output = '';
    try {
      /** @type {string} */
      const url = await new Promise((resolve, reject) => {
        for (const stream of [child.stdout, child.stderr]) {
          stream.on('data', (text) => {
            output += stripVTControlCharacters(String(text));
            const address = /Local:\s+(http:\S+\/)/.exec(output)?.[1];
            if (address) resolve(address);
            else if (output.includes('[ERROR]')) reject(new Error(`The server failed.\n${output}`));
          });
        }
        ended.then(() => reject(new Error(`The server ended.\n${output}`)), reject);
      });
      await use(url);
      return output;
    } finally {
      child.kill();
      await ended;
    }
  }
}

/**
 * @param {string} path
 * @returns {void}
 */
function remove(path) {
  rmSync(path, { recursive: true, force: true });
}
