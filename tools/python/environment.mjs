import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

// Scripts run from the workspace root.
export const PYTHON_PROJECT = resolve('projects/python-agent');
/** The files that `ng generate` copies into an agent's project. */
export const GENERATED = resolve('projects/stream-resource/schematics/agent/files');
const PACKAGES = join(PYTHON_PROJECT, 'environment.yml');

/**
 * The Python to run: `PYTHON`, or that of an environment which is made on first use and when its list changes.
 * @returns {string}
 */
export function ensurePython() {
  if (process.env['PYTHON']) return process.env['PYTHON'];
  const folder = resolve('node_modules/.cache/python');
  // Written last, so an environment that was cut short has none.
  const record = join(folder, createHash('sha256').update(readFileSync(PACKAGES)).digest('hex'));
  if (!existsSync(record)) {
    create(folder);
    writeFileSync(record, '');
  }
  return join(folder, process.platform === 'win32' ? 'python.exe' : 'bin/python');
}

/**
 * @param {string} folder
 * @returns {void}
 */
function create(folder) {
  console.log('Making the Python environment with micromamba…');
  rmSync(folder, { recursive: true, force: true });
  const args = ['create', '--yes', '--quiet', '--prefix', folder, '--file', PACKAGES];
  const { error, status } = spawnSync('micromamba', args, { stdio: 'inherit' });
  if (error) {
    throw new Error(
      'micromamba is not on the PATH. Install it (https://mamba.readthedocs.io), or set PYTHON to the path of a ' +
        'Python that has the packages of projects/python-agent/environment.yml.',
    );
  }
  if (status !== 0) throw new Error('micromamba could not make the Python environment. Its output is above.');
}
