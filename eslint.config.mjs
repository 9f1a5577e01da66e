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

const INTERNAL = ['internal', 'internal/storage', 'internal/client'];
/** The entry points behind 'stream-resource', each with those that it may import. A bundler loads each one whole. */
const PARTS = {
  internal: [],
  'internal/storage': ['internal'],
  'internal/client': ['internal', 'internal/storage'],
  config: ['internal'],
  'config/http-client': ['internal'],
  'config/storage': ['internal', 'internal/storage'],
  'config/transport': ['internal/client'],
  core: INTERNAL,
};

/** The folders of the engine, each with the folders that it may import. */
const LAYERS = {
  state: [],
  langgraph: ['state'],
  thread: ['state'],
  resource: ['state', 'langgraph', 'thread'],
  views: ['state', 'thread', 'resource'],
};
const ANGULAR_LAYERS = ['resource', 'views'];

/** @typedef {{ regex: string, message: string, allowTypeImports?: boolean, importNames?: string[] }} Restriction */

/** @type {Restriction} */
const noNode = { regex: '^node:', message: 'The library runs in browsers.' };
/** @type {Restriction} */
const noFramework = {
  regex: '^(@angular/|rxjs)',
  message: 'Only resource/ and views/ know Angular and rxjs.',
};
/** @type {Restriction} */
const noWire = {
  regex: '^stream-resource/internal$',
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
/** @type {(...allowed: string[]) => Restriction} */
const noOtherEntry = (...allowed) => ({
  regex: `^stream-resource/(?!(${[...INTERNAL, ...allowed].join('|')})$)`,
  allowTypeImports: true,
  message: `An entry point loads only 'stream-resource', ${[...INTERNAL, ...allowed].join(', ')}.`,
});
/** @type {Restriction} */
const protocolOnly = {
  regex: '^stream-resource/(?!protocol$)',
  message: "A wire format builds on 'stream-resource/protocol' alone.",
};
/** @type {(allowed: string[]) => Restriction[]} */
const partOfMainEntry = (allowed) => [
  noNode,
  langChainTypesOnly,
  noPathIntoLibrary,
  {
    regex: `^stream-resource($|/(?!(${allowed.join('|')})$))`,
    message: `This entry point may import ${allowed.join(', ') || 'no other'}.`,
  },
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
    ...partOfMainEntry(PARTS.core),
    {
      regex: `^(\\.\\./)+(${[...forbidden, 'public-api'].join('|')})(/|$)`,
      message: `${layer}/ may import ${allowed.join(', ') || 'no other folder'}.`,
    },
  ];
  if (!ANGULAR_LAYERS.includes(layer)) patterns.push(noFramework);
  if (layer === 'thread' || layer === 'state') patterns.push(noWire);
  return restrictImports(`${LIBRARY}/core/src/${layer}`, patterns);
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
      `${LIBRARY}/core/src/{langgraph,thread,resource,views}/**/*.ts`,
      `${LIBRARY}/config/**/*.ts`,
      `${LIBRARY}/internal/{src/options,client/src/lists}/*.ts`,
      `${LIBRARY}/core/src/state/thread-model.ts`,
    ],
    rules: { complexity: ['error', 15] },
  },
  restrictImports(`${LIBRARY}/*/src`, [noNode, noPathIntoLibrary, noOtherEntry(), langChainTypesOnly]),
  Object.entries(PARTS).map(([part, allowed]) => restrictImports(`${LIBRARY}/${part}/src`, partOfMainEntry(allowed))),
  Object.entries(LAYERS).map(restrictLayer),
  restrictImports(`${LIBRARY}/langchain/src`, [noNode, noPathIntoLibrary, noOtherEntry()]),
  restrictImports(`${LIBRARY}/ui/{config,labels}/src`, [
    noNode,
    noPathIntoLibrary,
    { regex: '^stream-resource', allowTypeImports: true, message: "An app's first load holds this entry point." },
  ]),
  // The copilot makes its own thread list. An app without a copilot drops that import.
  restrictImports(`${LIBRARY}/ui/components/src`, [
    noNode,
    noPathIntoLibrary,
    langChainTypesOnly,
    noOtherEntry('ui/config', 'ui/labels', 'threads'),
  ]),
  restrictImports(`${LIBRARY}/ui/src`, []),
  {
    files: [`${LIBRARY}/{src,ui/src}/public-api.ts`],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'Program > :not(ExportAllDeclaration)',
          message: 'Anything but `export *` puts the engine in the first load.',
        },
      ],
    },
  },
  restrictImports(`${LIBRARY}/{ag-ui,ai-sdk}/src`, [noNode, noPathIntoLibrary, langChainTypesOnly, protocolOnly]),
  {
    files: [`${LIBRARY}/{ag-ui,ai-sdk}/src/**/*.ts`],
    rules: {
      'no-restricted-syntax': ['error', { selector: 'Identifier[name=/^ɵ/]', message: 'This name is private.' }],
    },
  },
  restrictImports('projects/demo-app', [{ regex: '/stream-resource/', message: 'The demo uses only the public API.' }]),
);
