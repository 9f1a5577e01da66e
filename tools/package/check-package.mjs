// npm run check:package
import { reportApi } from './api-reports.mjs';
import { checkBundles } from './bundles.mjs';
import { checkManifests } from './manifests.mjs';
import { checkTarballs } from './tarballs.mjs';

const problems = [...checkManifests(), ...checkBundles(), ...reportApi({ update: false }), ...checkTarballs()];
for (const problem of problems) console.error(problem);
console.log(`Package checks: ${problems.length} problems`);
if (problems.length) process.exitCode = 1;
