import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Runs an installed package's program with this Node, which needs no shell on any system.
 * @param {string} name The package.
 * @param {string} bin
 * @param {string[]} args
 * @returns {number} The exit code.
 */
export function runBin(name, bin, args) {
  const folder = join('node_modules', name);
  const bins = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).bin;
  const script = join(folder, typeof bins === 'string' ? bins : bins[bin]);
  return spawnSync(process.execPath, [script, ...args], { stdio: 'inherit' }).status ?? 1;
}
