import { execSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix, relative } from 'node:path';
import { isExternal } from '../docs/links.mjs';
import { readPage } from '../docs/page.mjs';
import { DIST, readManifest } from './library.mjs';
import { runBin } from './run.mjs';

/**
 * @param {string} folder
 * @param {string} destination
 * @returns {{ tarball: string, files: string[] }}
 */
export function pack(folder, destination) {
  // npm 10 runs `prepare` whatever it is told, so that script's output has to be kept out of the JSON.
  const output = execSync('npm pack --json --ignore-scripts --foreground-scripts=false', {
    cwd: folder,
    env: { ...process.env, npm_config_pack_destination: destination },
    encoding: 'utf8',
  });
  /** @type {[{ filename: string, files: { path: string }[] }]} */
  const [{ filename, files }] = JSON.parse(output);
  return { tarball: join(destination, filename), files: files.map(({ path }) => path) };
}

/**
 * Checks the two packages: the one for a registry, and the one that a git URL gives.
 * @returns {string[]} The problems.
 */
export function checkTarballs() {
  const destination = mkdtempSync(join(tmpdir(), 'stream-resource-pack-'));
  try {
    return [DIST, '.'].flatMap((folder) =>
      checkTarball(folder, destination).map((problem) => `The package of ${folder}/ ${problem}.`),
    );
  } finally {
    rmSync(destination, { recursive: true });
  }
}

/**
 * @param {string} folder
 * @param {string} destination
 * @returns {string[]}
 */
function checkTarball(folder, destination) {
  const { tarball, files } = pack(folder, destination);
  const schematics = readdirSync(`${DIST}/schematics`, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll('\\', '/'));
  const linked = readPage('llms.txt').links.flatMap(({ text }) => (isExternal(text) ? [] : text.split('#', 1)));
  const texts = ['README.md', 'CHANGELOG.md', 'LICENSE', 'llms.txt', ...linked];
  const required = [...texts, posix.normalize(String(readManifest(folder)['schematics'])), ...schematics];

  const problems = [...new Set(required)].filter((file) => !files.includes(file)).map((file) => `lacks ${file}`);
  if (runBin('publint', 'publint', ['run', tarball, '--strict', '--level', 'warning'])) problems.push('fails publint');
  // Angular libraries are ES modules only.
  const attw = [tarball, '--profile=esm-only', '--no-definitely-typed', '--format=table-flipped', '--no-summary'];
  if (runBin('@arethetypeswrong/cli', 'attw', attw)) problems.push('fails Are the Types Wrong');
  return problems;
}
