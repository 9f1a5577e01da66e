import js from '@eslint/js';
import angular from 'angular-eslint';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';
import { noImportCycle } from './tools/eslint/no-import-cycle.mjs';

const LIBRARY = 'projects/stream-resource';
const TESTS = ['**/*.spec.ts', '**/*.test-d.ts', 'projects/*/test/**', 'e2e/**'];
const TOO_NEW = [
  ...['toSorted', 'toReversed', 'toSpliced', 'canParse', 'checkVisibility', 'showPopover'].map((property) => ({
    property,
  })),
  { object: 'AbortSignal', property: 'any' },
  { object: 'URL', property: 'parse' },
].map((name) => ({
  ...name,
  message: 'Angular 20.3 supports Chrome 107, Firefox 104 and Safari 16.0, and one of them lacks this.',
}));
const NODE_GLOBALS = ['process', 'Buffer', 'global', 'require', 'module', '__dirname', '__filename', 'setImmediate'];

/** The folders of the main entry point, each with the folders that it may import. */
const LAYERS = {
  protocol: [],
  backend: ['protocol'],
  storage: ['protocol'],
  transport: ['protocol'],
  state: ['protocol', 'backend'],
  langgraph: ['protocol', 'backend', 'transport', 'state'],
  thread: ['protocol', 'storage', 'backend', 'state'],
  resource: ['protocol', 'storage', 'backend', 'transport', 'state', 'langgraph', 'thread'],
  views: ['protocol', 'backend', 'transport', 'state', 'thread', 'resource'],
  features: ['protocol', 'backend', 'transport', 'state', 'thread', 'resource', 'views'],
};
const ANGULAR_LAYERS = ['resource', 'views', 'features'];

/** @typedef {{ regex: string, message: string, allowTypeImports?: boolean, importNames?: string[] }} Restriction */

/** @type {Restriction} */
const noNode = { regex: '^node:', message: 'The library runs in browsers.' };
/** @type {Restriction} */
const noFramework = {
  regex: '^(@angular/|rxjs)',
  message: 'Only resource/, views/ and features/ know Angular and rxjs.',
};
/** @type {Restriction} */
const noWire = {
  regex: '/protocol/wire$',
  importNames: ['RunBody', 'RunInfo', 'ThreadInfo'],
  message: "Only langgraph/ knows LangGraph's wire. Use the types of backend/.",
};
/** @type {Restriction} */
const langChainTypesOnly = {
  regex: '^(@langchain/|langchain)',
  allowTypeImports: true,
  message: 'Only stream-resource/langchain may load LangChain code.',
};
/** @type {Restriction} */
const noPathIntoLibrary = {
  regex: '^(\\.\\./)+(.*/)?src(/|$)',
  message: "Import from 'stream-resource': a relative path bundles a second copy.",
};
/** @type {Restriction} */
const noOtherEntry = {
  regex: '^stream-resource/',
  allowTypeImports: true,
  message: "An entry point loads only 'stream-resource'.",
};
/** @type {Restriction} */
const protocolOnly = {
  regex: '^stream-resource/(?!protocol$)',
  message: "A wire format builds on 'stream-resource/protocol' alone.",
};
/** @type {Restriction[]} */
const mainEntry = [
  noNode,
  langChainTypesOnly,
  { regex: '^stream-resource(/|$)|^(\\.\\./)+.*/src/', message: 'The main entry point imports no entry point.' },
];

/**
 * @param {string} folder
 * @param {Restriction[]} patterns
 * @returns {import('eslint').Linter.Config}
 */
function restrictImports(folder, patterns) {
  return {
    files: [`${folder}/**/*.ts`],
    ignores: TESTS,
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
}

/**
 * @param {[string, string[]]} entry
 * @returns {import('eslint').Linter.Config}
 */
function restrictLayer([layer, allowed]) {
  const forbidden = Object.keys(LAYERS).filter((other) => other !== layer && !allowed.includes(other));
  const patterns = [
    ...mainEntry,
    {
      regex: `^(\\.\\./)+(lib/)?(${[...forbidden, 'public-api', 'private-api'].join('|')})(/|$)`,
      message: `${layer}/ may import ${allowed.join(', ') || 'no other folder'}.`,
    },
  ];
  if (!ANGULAR_LAYERS.includes(layer)) patterns.push(noFramework);
  if (layer === 'thread' || layer === 'state') patterns.push(noWire);
  return restrictImports(`${LIBRARY}/src/lib/${layer}`, patterns);
}

export default defineConfig(
  globalIgnores(['dist', 'out-tsc', 'coverage', '.angular', 'test-results', `${LIBRARY}/schematics/*/files`]),
  {
    files: ['**/*.ts', '**/*.mjs'],
    extends: [js.configs.recommended, tseslint.configs.recommended],
    rules: {
      // The type checker knows the globals of each folder.
      'no-undef': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/*.ts'],
    ignores: TESTS,
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-import-type-side-effects': 'error',
      'max-lines': ['error', 300],
    },
  },
  {
    files: [`${LIBRARY}/**/*.ts`, 'projects/demo-app/**/*.ts'],
    extends: [angular.configs.tsRecommended],
    processor: angular.processInlineTemplates,
    rules: { '@angular-eslint/prefer-on-push-component-change-detection': 'error' },
  },
  {
    files: ['projects/**/*.html'],
    extends: [angular.configs.templateRecommended, angular.configs.templateAccessibility],
    rules: {
      '@angular-eslint/template/no-any': 'error',
      // It gives a button its icon and its name.
      '@angular-eslint/template/elements-content': ['error', { allowList: ['srIcon'] }],
    },
  },
  {
    files: [`${LIBRARY}/**/src/**/*.ts`],
    ignores: TESTS,
    rules: {
      'no-restricted-globals': ['error', ...NODE_GLOBALS],
      'no-restricted-properties': ['error', ...TOO_NEW],
    },
  },
  {
    files: [`${LIBRARY}/**/*.ts`],
    ignores: TESTS,
    plugins: { local: { rules: { 'no-import-cycle': noImportCycle } } },
    rules: { 'local/no-import-cycle': 'error' },
  },
  {
    files: [
      `${LIBRARY}/src/lib/{backend,langgraph,thread,resource,views,features}/**/*.ts`,
      `${LIBRARY}/src/lib/state/thread-model.ts`,
    ],
    rules: { complexity: ['error', 15] },
  },
  restrictImports(`${LIBRARY}/src`, mainEntry),
  Object.entries(LAYERS).map(restrictLayer),
  restrictImports(`${LIBRARY}/*/src`, [noNode, noPathIntoLibrary, noOtherEntry, langChainTypesOnly]),
  restrictImports(`${LIBRARY}/langchain/src`, [noNode, noPathIntoLibrary, noOtherEntry]),
  // The copilot makes its own thread list. An app without a copilot drops that import.
  restrictImports(`${LIBRARY}/ui/src/copilot`, [
    noNode,
    noPathIntoLibrary,
    langChainTypesOnly,
    { ...noOtherEntry, regex: '^stream-resource/(?!threads$)' },
  ]),
  restrictImports(`${LIBRARY}/{ag-ui,ai-sdk}/src`, [noNode, noPathIntoLibrary, langChainTypesOnly, protocolOnly]),
  {
    files: [`${LIBRARY}/{ag-ui,ai-sdk}/src/**/*.ts`],
    rules: {
      'no-restricted-syntax': ['error', { selector: 'Identifier[name=/^ɵ/]', message: 'This name is private.' }],
    },
  },
  restrictImports('projects/demo-app', [{ regex: '/stream-resource/', message: 'The demo uses only the public API.' }]),
);
