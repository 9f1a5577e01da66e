// npm run test:python -- [Jest's arguments]
import { spawnSync } from 'node:child_process';
import { ensureInstalled } from '../package/ensure-installed.mjs';
import { runBin } from '../package/run.mjs';
import { ensurePython, GENERATED, PYTHON_PROJECT } from './environment.mjs';
import { exitWith, startPythonServer } from './server.mjs';

const CHECKS = [
  ['ruff', 'check', '--config', 'pyproject.toml', '.', GENERATED],
  ['ruff', 'format', '--check', '--config', 'pyproject.toml', '.', GENERATED],
  ['mypy'],
  ['unittest', 'discover', 'tests'],
];

/**
 * Lints and type-checks the stand-in server and the generated files, and runs the tests that are in Python.
 * @returns {boolean} Whether all is well.
 */
function checkPython() {
  const python = ensurePython();
  const env = { ...process.env, PYTHONPATH: GENERATED };
  return CHECKS.map((check) =>
    spawnSync(python, ['-m', ...check], { cwd: PYTHON_PROJECT, env, stdio: 'inherit' }),
  ).every(({ status }) => status === 0);
}

/**
 * @param {string} url
 * @returns {boolean} Whether they pass.
 */
function runSpecs(url) {
  Object.assign(process.env, { AGENT_URL: url, AGENT_LANGUAGE: 'python' });
  return runBin('jest', 'jest', ['--config', 'jest.python.config.ts', ...process.argv.slice(2)]) === 0;
}

ensureInstalled();
if (process.env['AGENT_URL']) process.exit(runSpecs(process.env['AGENT_URL']) ? 0 : 1);

const server = await startPythonServer().catch(exitWith);
const results = [checkPython(), runSpecs(server.url)];
await server.stop();
process.exit(results.every(Boolean) ? 0 : 1);
