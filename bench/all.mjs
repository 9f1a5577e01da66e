// Runs every benchmark. One that misses a target does not hide the later ones.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

for (const script of ['cpu.mjs', 'browser.mjs', 'markdown.mjs', 'lean-bytes.mjs', 'history-bytes.mjs', 'views.mjs']) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  if (spawnSync(process.execPath, [path], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
  console.log();
}
