// Runs before anything is installed, so it imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** @typedef {Record<string, { version?: string, optional?: boolean }>} LockedPackages */

/**
 * Runs `npm ci` unless node_modules holds what package-lock.json asks for. Ends the process if that fails.
 * @param {string} [root] The folder of package-lock.json.
 * @returns {void}
 */
export function ensureInstalled(root = process.cwd()) {
  if (isInstalled(root)) return;
  console.log('Installing dependencies with npm ci…');
  // Through a shell, because npm is a .cmd file on Windows.
  const { status } = spawnSync('npm ci --include=dev --no-audit --no-fund', {
    cwd: root,
    shell: true,
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Compares versions, not file dates, which every checkout changes.
 * @param {string} root
 * @returns {boolean}
 */
function isInstalled(root) {
  // npm writes this record last, so an install that was cut short has none.
  const record = join(root, 'node_modules/.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = readPackages(record);
  return Object.entries(readPackages(join(root, 'package-lock.json'))).every(([path, { version, optional }]) =>
    path in installed ? installed[path]?.version === version : path === '' || optional,
  );
}

/**
 * @param {string} lockfile
 * @returns {LockedPackages}
 */
function readPackages(lockfile) {
  return JSON.parse(readFileSync(lockfile, 'utf8')).packages;
}
