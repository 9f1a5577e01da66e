// npm run check:package
import { reportApi } from './package/api-reports.mjs';
import { checkBundles } from './package/bundles.mjs';
import { checkManifests } from './package/manifests.mjs';
import { checkTarballs } from './package/tarballs.mjs';

const problems = [...checkManifests(), ...checkBundles(), ...reportApi({ update: false }), ...checkTarballs()];
for (const problem of problems) console.error(problem);
console.log(`Package checks: ${problems.length} problems`);
if (problems.length) process.exitCode = 1;
