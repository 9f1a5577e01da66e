import { gzipSync } from 'node:zlib';
import { JavaScriptTransformer } from '@angular/build/private';
import { build } from 'esbuild';

// Components are published half compiled, and an app's build finishes them.
export const linker = new JavaScriptTransformer({ sourcemap: false, advancedOptimizations: true }, 1);

/**
 * Bundles the built library as an app does, but without Angular and rxjs.
 * @param {string} contents
 * @returns {Promise<{ code: string, bytes: number, inputs: string[] }>} What loads before any `import()`.
 */
export async function bundle(contents) {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: process.cwd() },
    // Without it, the workspace's paths would lead to the sources.
    tsconfigRaw: {},
    bundle: true,
    splitting: true,
    outdir: '.',
    minify: true,
    format: 'esm',
    target: 'es2022',
    define: { ngDevMode: 'false' },
    // Marked free of side effects, as they are in an app, so that an import of nothing is dropped.
    plugins: [
      {
        name: 'peers',
        setup: ({ onResolve }) =>
          onResolve({ filter: /^(@angular\/|rxjs)/ }, () => ({ external: true, sideEffects: false })),
      },
      {
        name: 'linker',
        setup: ({ onLoad }) =>
          onLoad({ filter: /stream-resource-ui-components\.mjs$/ }, async ({ path }) => ({
            contents: await linker.transformFile(path, false, false),
          })),
      },
    ],
    write: false,
    metafile: true,
  });
  const first = new Set(['stdin.js']);
  for (const name of first) {
    for (const { path, kind, external } of metafile.outputs[name]?.imports ?? []) {
      if (kind === 'import-statement' && !external) first.add(path);
    }
  }
  const code = [...first].map((name) => outputFiles.find(({ path }) => path.endsWith(name))?.text).join('');
  const inputs = [...first].flatMap((name) => Object.keys(metafile.outputs[name]?.inputs ?? {}));
  return { code, bytes: gzipSync(code, { level: 9 }).length, inputs };
}
