import { isDeepStrictEqual } from 'node:util';
import { DIST, entryPoints, readManifest, SOURCE } from './library.mjs';

/** Fields that describe the workspace, and that an app which installs it never reads. */
const WORKSPACE_FIELDS = ['scripts', 'devDependencies', 'overrides', 'allowScripts', 'files'];

/**
 * A git URL installs the root manifest, so it has to say what the library's own says.
 * @returns {string[]} The problems.
 */
export function checkManifests() {
  const root = readManifest('.');
  const library = readManifest(SOURCE);
  const exports = entryPoints().map(({ subpath, types, bundle }) => [
    subpath,
    { types: `./${types}`, default: `./${bundle}` },
  ]);
  /** @type {Record<string, unknown>} */
  const expected = {
    ...library,
    schematics: String(library['schematics']).replace('./', `./${DIST}/`),
    exports: { './package.json': './package.json', ...Object.fromEntries(exports) },
  };
  return Object.keys({ ...root, ...expected })
    .filter((field) => !WORKSPACE_FIELDS.includes(field) && !isDeepStrictEqual(root[field], expected[field]))
    .map((field) =>
      field in expected
        ? `To match ${SOURCE}, "${field}" in package.json has to be ${JSON.stringify(expected[field], null, 2)}`
        : `package.json has "${field}", which ${SOURCE}/package.json lacks.`,
    );
}
