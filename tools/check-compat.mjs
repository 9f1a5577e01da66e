// npm run check:compat, after npm run build
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buildSync } from 'esbuild';
import { startAgentServer } from './agent-server.mjs';
import { runBin } from './package/run.mjs';

const BUILT = 'out-tsc/compat';
const PROGRAM = `${BUILT}/program.mjs`;
/** A document for Angular, and the compiler that links its packages outside an app's build. */
const BROWSER = `
import '@angular/compiler';
import { JSDOM } from 'jsdom';
const { window } = new JSDOM('', { url: 'http://localhost/', pretendToBeVisual: true });
Object.assign(globalThis, { window, document: window.document, Node: window.Node });
`;

const status = runBin('@angular/compiler-cli', 'ngc', ['--project', 'compat/tsconfig.json']);
if (status) process.exit(status);
const { warnings } = buildSync({
  entryPoints: [`${BUILT}/main.js`],
  outfile: PROGRAM,
  bundle: true,
  format: 'esm',
  packages: 'external',
  // The workspace's `paths` would lead to the library's source.
  tsconfigRaw: {},
  // The workspace's `sideEffects: false` would drop every test.
  ignoreAnnotations: true,
  banner: { js: BROWSER },
});
if (warnings.length) process.exit(1);

const server = await startAgentServer();
const env = { ...process.env, AGENT_URL: server.url };
const [code] = await once(
  spawn(process.execPath, ['--test-reporter=spec', PROGRAM], { env, stdio: 'inherit' }),
  'exit',
);
await server.stop();
process.exitCode = code ?? 1;
