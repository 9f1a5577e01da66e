import type { Config } from 'jest';

const ESM_ONLY_PACKAGES = [
  'arktype',
  'get-east-asian-width',
  'markdown-it-cjk-friendly',
  'p-queue',
  'p-retry',
  'p-timeout',
  'is-network-error',
].join('|');
const SERVER_SPECS = '\\.server\\.spec\\.ts$';

export const shared: Config = {
  roots: ['<rootDir>/projects'],
  testEnvironment: '<rootDir>/tools/jest/environment.mjs',
  // The browser builds of LangChain's dependencies are ES modules, which Jest cannot require.
  testEnvironmentOptions: { customExportConditions: ['node'] },
  setupFilesAfterEnv: ['<rootDir>/tools/jest/zoneless.ts'],
  moduleFileExtensions: ['ts', 'js', 'mjs', 'cjs', 'json', 'html'],
  moduleNameMapper: {
    '^stream-resource$': '<rootDir>/projects/stream-resource/src/public-api.ts',
    '^stream-resource/(.+)$': '<rootDir>/projects/stream-resource/$1/src/public-api.ts',
  },
  modulePathIgnorePatterns: ['<rootDir>/projects/[^/]+/package.json'],
  transform: {
    '\\.(ts|js|mjs|html|svg)$': [
      'jest-preset-angular',
      {
        tsconfig: '<rootDir>/tsconfig.spec.json',
        stringifyContentPathRegex: '\\.(html|svg)$',
        processWithEsbuild: ['**/node_modules/**/*.js'],
      },
    ],
  },
  transformIgnorePatterns: [`node_modules/(?!.*\\.mjs$|(.*/)?(${ESM_ONLY_PACKAGES})/)`],
};

export default {
  // Most of a server spec is waiting, so there are more workers than a small machine has cores.
  maxWorkers: 4,
  testTimeout: 60_000,
  projects: [
    { ...shared, displayName: 'unit', testRegex: '\\.spec\\.ts$', testPathIgnorePatterns: [SERVER_SPECS] },
    {
      ...shared,
      displayName: 'server',
      testRegex: SERVER_SPECS,
      globalSetup: '<rootDir>/tools/jest/start-server.mjs',
      globalTeardown: '<rootDir>/tools/jest/stop-server.mjs',
    },
  ],
} satisfies Config;
