// npm test -- [Jest's arguments]
import { ensureInstalled } from '../package/ensure-installed.mjs';
import { runBin } from '../package/run.mjs';

ensureInstalled();
process.exit(runBin('jest', 'jest', process.argv.slice(2)));
