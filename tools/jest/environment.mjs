import { TestEnvironment } from 'jest-environment-jsdom';

/** What a browser has and jsdom lacks, with the classes that Node's versions accept and return. */
const WEB_GLOBALS = /** @type {const} */ ([
  'fetch',
  'Headers',
  'Request',
  'Response',
  'ReadableStream',
  'WritableStream',
  'TransformStream',
  'TextDecoder',
  'TextDecoderStream',
  'TextEncoder',
  'TextEncoderStream',
  'Uint8Array',
  'AbortController',
  'AbortSignal',
  'DOMException',
  'MessageChannel',
  'structuredClone',
]);

/** jsdom, able to stream from a real server. */
export default class StreamingEnvironment extends TestEnvironment {
  /**
   * @override
   * @returns {Promise<void>}
   */
  async setup() {
    await super.setup();
    for (const name of WEB_GLOBALS) {
      Object.defineProperty(this.global, name, { value: globalThis[name], writable: true, configurable: true });
    }
    acceptNodeSignals(this.global.EventTarget.prototype);
    acceptNodeSignals(this.global);
  }
}

/**
 * jsdom's `addEventListener` refuses any `signal` but its own.
 * @param {EventTarget} target
 * @returns {void}
 */
function acceptNodeSignals(target) {
  const add = target.addEventListener;
  target.addEventListener = function (type, listener, options) {
    if (typeof options !== 'object' || !options?.signal) return add.call(this ?? target, type, listener, options);
    const { signal, ...rest } = options;
    if (signal.aborted) return;
    add.call(this ?? target, type, listener, rest);
    signal.addEventListener('abort', () => (this ?? target).removeEventListener(type, listener, rest), { once: true });
  };
}
