// The browser tests' Chromium, for scripts that Node runs without a compiler.
import { require } from 'tsx/cjs/api';

/** @type {typeof import('../../e2e/support/chromium')} */
export const { chromiumOptions } = require('../../e2e/support/chromium.ts', import.meta.url);
