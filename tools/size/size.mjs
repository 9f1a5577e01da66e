// What the built library adds to an app, minified and gzipped. Fails past a ceiling, or if unused code comes along.
import { firstLoad } from './app.mjs';
import { bundle, linker } from './bundle.mjs';

/** In bytes. That of the providers is a promise. The others are what has been reached, so that nothing grows unnoticed. @type {Record<string, number>} */
const CEILINGS = {
  'The providers, with a lazy chat': 6_000,
  'The first load, with a lazy chat': 22_500,
  'The first load, with an eager chat': 184_000,
  'The engine': 71_000,
  'A thread list alone': 17_000,
  'Chat, with the engine': 169_000,
  agUi: 22_000,
  aiSdk: 23_000,
};
const CORE = "export { streamResource, provideStreamResource } from 'stream-resource';";
const LAZY_ENGINE = "void import('stream-resource/core');";

/** What an app may load long before its chat. */
const WITHOUT_ENGINE = `
  export { clearStoredData, FetchStreamTransport, provideStreamResource, StreamResourceError } from 'stream-resource';
  export { withHttpClient, withLiveUpdates, withTransferState } from 'stream-resource';
  export { agUi } from 'stream-resource/ag-ui';
  export { aiSdk } from 'stream-resource/ai-sdk';
  export { assistantsResource } from 'stream-resource/assistants';
  export { storeResource } from 'stream-resource/store';
  export { threadsResource } from 'stream-resource/threads';`;

/** Each import, and a string that only its code holds. @type {[names: string, from: string, mark: string][]} */
const EXTRAS = [
  ['withHttpClient', 'stream-resource', '@angular/common/http'],
  ['withTransferState', 'stream-resource', '`stream-resource ${'],
  ['routeThread', 'stream-resource/router', '@angular/router'],
  ['threadsResource', 'stream-resource/threads', 'thread_name'],
  ['assistantsResource', 'stream-resource/assistants', '/assistants/search'],
  ['storeResource', 'stream-resource/store', '/store/items'],
  ['withLiveUpdates', 'stream-resource', 'intervalMs is'],
  ['sharedState', 'stream-resource', 'takeTheirs:'],
  ['uiMessages', 'stream-resource', 'remove-ui'],
  ['structuredOutput', 'stream-resource', 'structured_response'],
  ['conversationTurns', 'stream-resource', 'total_tokens'],
  ['stateChannels', 'stream-resource/channels', 'A step may overwrite'],
  ['agUi', 'stream-resource/ag-ui', 'RUN_FINISHED'],
  ['aiSdk', 'stream-resource/ai-sdk', 'tool-input-delta'],
];

/** @type {(holds: boolean, problem: string) => void} */
function check(holds, problem) {
  if (holds) return;
  console.error(problem);
  process.exitCode = 1;
}

/** @type {(bytes: number) => string} */
const kB = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;

/** @type {(name: string, bytes: number) => void} */
function report(name, bytes) {
  const ceiling = CEILINGS[name];
  console.log(`${name}: ${kB(bytes)}${ceiling ? ` (ceiling ${kB(ceiling)})` : ''}`);
  check(bytes <= (ceiling ?? Infinity), `${name} is past its ceiling.`);
}

/** @type {(built: { inputs: string[] }) => boolean} */
const holdsEngine = ({ inputs }) => inputs.some((path) => path.endsWith('stream-resource-core.mjs'));

const core = await bundle(CORE);
report('The engine', core.bytes);
check(holdsEngine(core), 'The engine is no longer in stream-resource-core.mjs. Give this check its new name.');
check(
  !core.inputs.some((path) => /langchain|markdown-it|resource-ui/.test(path)),
  'The engine holds LangChain code or the components.',
);
check(!holdsEngine(await bundle(WITHOUT_ENGINE + LAZY_ENGINE)), 'A provider, a protocol or a list loads the engine.');
for (const [name, from, mark] of EXTRAS) {
  const { code, bytes } = await bundle(`${CORE} export { ${name} } from '${from}';`);
  report(name, bytes - core.bytes);
  check(code.includes(mark), `${name} no longer holds "${mark}". Give this check another mark.`);
  check(!core.code.includes(mark), `An app that does not import ${name} pays for it.`);
}
report('A thread list alone', (await bundle("export { threadsResource } from 'stream-resource/threads';")).bytes);

const chat = await bundle(`${CORE} export { Chat, provideChatUi } from 'stream-resource/ui';`);
const markdown = await bundle("export { Markdown } from 'stream-resource/ui';");
await linker.close();
report('Chat, with the engine', chat.bytes);
report('Markdown alone', markdown.bytes);
check(chat.code.includes('sr-composer'), 'Chat no longer holds "sr-composer". Give this check another mark.');
check(!markdown.code.includes('sr-composer'), 'An app that imports only Markdown pays for the rest.');

const empty = firstLoad({ chat: 'none', hasProviders: false });
const lazy = firstLoad({ chat: 'lazy', hasProviders: true });
report('The providers, with a lazy chat', lazy - firstLoad({ chat: 'lazy', hasProviders: false }));
report('The first load, with a lazy chat', lazy - empty);
report('The first load, with an eager chat', firstLoad({ chat: 'eager', hasProviders: true }) - empty);
