import { existsSync, readdirSync, readFileSync } from 'node:fs';

export const SOURCE = 'projects/stream-resource';
export const DIST = 'dist/stream-resource';

/**
 * @typedef {object} EntryPoint
 * @property {string} subpath Its key in `exports`.
 * @property {string} name The name of its built files.
 * @property {string} types Its declarations, from the workspace root.
 * @property {string} bundle Its code, from the workspace root.
 */

/**
 * The main entry point, then every folder that ng-packagr builds as a secondary one.
 * @returns {[EntryPoint, ...EntryPoint[]]}
 */
export function entryPoints() {
  const folders = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((folder) => existsSync(`${SOURCE}/${folder}/ng-package.json`));
  return [
    entryPoint('.', 'stream-resource'),
    ...folders.map((folder) => entryPoint(`./${folder}`, `stream-resource-${folder.replace('/', '-')}`)),
  ];
}

/**
 * Whether an entry point is there only for a bundler to split at. An app imports the root or `ui` in its place.
 * @param {EntryPoint} entry
 * @returns {boolean}
 */
export function isPart({ subpath }) {
  return /^\.\/(internal|config|core|ui\/(?!testing$))/.test(subpath);
}

/**
 * @param {string} subpath
 * @param {string} name
 * @returns {EntryPoint}
 */
function entryPoint(subpath, name) {
  return { subpath, name, types: `${DIST}/types/${name}.d.ts`, bundle: `${DIST}/fesm2022/${name}.mjs` };
}

/**
 * @param {string} folder
 * @returns {Record<string, unknown>}
 */
export function readManifest(folder) {
  return JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
}
