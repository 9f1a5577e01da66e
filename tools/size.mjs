// What the built library adds to an app, minified and gzipped. Fails past the ceiling, or if unused code comes along.
import { gzipSync } from 'node:zlib';
import { JavaScriptTransformer } from '@angular/build/private';
import { build } from 'esbuild';

/** The goal is 40,000. This is what has been reached, so that the bundle cannot grow unnoticed. */
const CEILING_BYTES = 55_600;
/** The goal is 110,000. */
const CHAT_CEILING_BYTES = 111_000;
/** The goal is 12,000. This is what has been reached, so that the entry cannot grow unnoticed. */
const AG_UI_CEILING_BYTES = 14_300;
const CORE = "export { streamResource, provideStreamResource } from 'stream-resource';";

/** Each import, and a string that only its code holds. @type {[names: string, from: string, mark: string, ceiling?: number][]} */
const EXTRAS = [
  ['withHttpClient', 'stream-resource', '@angular/common/http'],
  ['withTransferState', 'stream-resource', '`stream-resource ${'],
  ['routeThread', 'stream-resource/router', '@angular/router'],
  ['threadsResource', 'stream-resource/threads', 'thread_name'],
  ['assistantsResource', 'stream-resource/assistants', '/assistants/search'],
  ['storeResource', 'stream-resource/store', '/store/items'],
  ['withLiveUpdates', 'stream-resource', 'unlisted'],
  ['withUnloadWarning', 'stream-resource', 'beforeunload'],
  ['sharedState', 'stream-resource', 'takeTheirs'],
  ['uiMessages', 'stream-resource', 'remove-ui'],
  ['structuredOutput', 'stream-resource', 'structured_response'],
  ['conversationTurns', 'stream-resource', 'total_tokens'],
  ['stateChannels', 'stream-resource/channels', '__remove_all__'],
  ['agUi', 'stream-resource/ag-ui', 'RUN_FINISHED', AG_UI_CEILING_BYTES],
];

// Components are published half compiled, and an app's build finishes them.
const linker = new JavaScriptTransformer({ sourcemap: false, advancedOptimizations: true }, 1);

/** @type {(contents: string) => Promise<{ code: string, bytes: number, inputs: string[] }>} */
async function bundle(contents) {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: process.cwd() },
    // Without it, the workspace's paths would lead to the sources.
    tsconfigRaw: {},
    bundle: true,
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
          onLoad({ filter: /stream-resource-ui\.mjs$/ }, async ({ path }) => ({
            contents: await linker.transformFile(path, false, false),
          })),
      },
    ],
    write: false,
    metafile: true,
  });
  const code = outputFiles[0]?.text ?? '';
  return { code, bytes: gzipSync(code, { level: 9 }).length, inputs: Object.keys(metafile.inputs) };
}

/** @type {(holds: boolean, problem: string) => void} */
function check(holds, problem) {
  if (holds) return;
  console.error(problem);
  process.exitCode = 1;
}

/** @type {(bytes: number) => string} */
const kB = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;

const core = await bundle(CORE);
console.log(`streamResource and provideStreamResource: ${kB(core.bytes)} (ceiling ${kB(CEILING_BYTES)})`);
check(core.bytes <= CEILING_BYTES, 'The main bundle is past its ceiling.');
check(!core.inputs.some((path) => path.includes('langchain')), 'The main bundle holds LangChain code.');
for (const [names, from, mark, ceiling = Infinity] of EXTRAS) {
  const { code, bytes } = await bundle(`${CORE} export { ${names} } from '${from}';`);
  console.log(`${names}: ${kB(bytes - core.bytes)} more`);
  check(bytes - core.bytes <= ceiling, `${names} is past its ceiling of ${kB(ceiling)}.`);
  check(code.includes(mark), `${names} no longer holds "${mark}". Give this check another mark.`);
  check(!core.code.includes(mark), `An app that does not import ${names} pays for it.`);
}

const chat = await bundle(`${CORE} export { Chat, provideChatUi } from 'stream-resource/ui';`);
const markdown = await bundle("export { Markdown } from 'stream-resource/ui';");
await linker.close();
console.log(`Chat, with the core: ${kB(chat.bytes)} (ceiling ${kB(CHAT_CEILING_BYTES)})`);
console.log(`Markdown alone: ${kB(markdown.bytes)}`);
check(chat.bytes <= CHAT_CEILING_BYTES, 'Chat is past its ceiling.');
check(chat.code.includes('sr-composer'), 'Chat no longer holds "sr-composer". Give this check another mark.');
check(!markdown.code.includes('sr-composer'), 'An app that imports only Markdown pays for the rest.');
check(
  !core.inputs.some((path) => /markdown-it|stream-resource-ui/.test(path)),
  'The main bundle holds the components.',
);
