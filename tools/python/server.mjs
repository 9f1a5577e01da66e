import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { NO_TELEMETRY } from '../servers/agent-server.mjs';
import { ensurePython, GENERATED, PYTHON_PROJECT } from './environment.mjs';

/**
 * For a script: a server that cannot start ends it with the reason.
 * @param {Error} error
 * @returns {never}
 */
export function exitWith({ message }) {
  console.error(message);
  process.exit(1);
}

/**
 * Starts the Python stand-in server on loopback, and resolves once it listens. It never outlives this process.
 * @param {number} [port] Default: a free one.
 * @returns {Promise<{ url: string, stop: () => Promise<void> }>}
 */
export async function startPythonServer(port = 0) {
  const child = spawn(ensurePython(), ['-m', 'server', String(port)], {
    cwd: PYTHON_PROJECT,
    env: { ...process.env, ...NO_TELEMETRY, PYTHONPATH: GENERATED },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const [url] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    exited.then(([code]) => Promise.reject(new Error(`The Python server ended with code ${code} as it started.`))),
  ]);
  return {
    url,
    async stop() {
      child.stdin.end();
      await exited;
    },
  };
}
