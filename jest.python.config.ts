import type { Config } from 'jest';
import config, { shared } from './jest.config';

/** The server specs, under projects/stream-resource/test, whose graphs have Python twins. */
const SPECS = [
  'approvals/{answers,cut-short,several}',
  'basics/{bad-input,options,patterns}',
  'branches/{long-thread,tree-model,versions}',
  'channels/{lean,optimistic}',
  'content/{functional,streamed-and-stored}',
  'copilot/*',
  'engine/{decisions,nothing-lost,signals-and-options,users,writes}',
  'integration/threads',
  'resilience/{calls-in-a-row,last-state,left-behind,overlap,reconnect,replay,restoring,sending,switching}',
  'servers/*',
  'subgraphs/{deep-agents,sub-agents,subgraphs}',
  'tools/{browser-tools,tool-calls}',
  'views/*',
];

export default {
  ...shared,
  maxWorkers: config.maxWorkers,
  testTimeout: config.testTimeout,
  testMatch: SPECS.map((name) => `<rootDir>/projects/stream-resource/test/${name}.server.spec.ts`),
} satisfies Config;
