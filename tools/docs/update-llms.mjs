// npm run llms
import { writeFileSync } from 'node:fs';
import { LLMS, makeLlms } from './llms.mjs';

writeFileSync(LLMS, makeLlms());
