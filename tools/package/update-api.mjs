// npm run api
import { reportApi } from './api-reports.mjs';

const problems = reportApi({ update: true });
for (const problem of problems) console.error(problem);
if (problems.length) process.exitCode = 1;
