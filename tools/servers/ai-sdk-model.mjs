// A scripted model for the AI SDK, which answers as the demo's `chat` graph does.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

/** @typedef {Extract<import('ai').LanguageModel, { specificationVersion: 'v3' }>} Model */
/** @typedef {Parameters<Model['doStream']>[0]['prompt']} Prompt */
/** @typedef {Awaited<ReturnType<Model['doStream']>>['stream'] extends ReadableStream<infer Part> ? Part : never} Part */

const USAGE = {
  inputTokens: { total: 3, noCache: 3, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 2, text: 2, reasoning: 0 },
};

/**
 * @param {number} take How often this question has been asked.
 * @returns {Model}
 */
export function scriptedModel(take) {
  return {
    specificationVersion: 'v3',
    provider: 'scripted',
    modelId: 'scripted',
    supportedUrls: {},
    doGenerate: () => Promise.reject(new Error('The scripted model only streams.')),
    async doStream({ prompt, abortSignal }) {
      const parts = scriptFor(prompt, take);
      const unified = parts.some(({ type }) => type === 'tool-call') ? 'tool-calls' : 'stop';
      parts.push({ type: 'finish', finishReason: { unified, raw: unified }, usage: USAGE });
      const pauseMs = parts.length > 100 ? 15 : 3;
      /** @type {(controller: ReadableStreamDefaultController<Part>) => Promise<void>} */
      const pull = async (controller) => {
        await sleep(pauseMs, undefined, { signal: abortSignal });
        const part = parts.shift();
        if (part) controller.enqueue(part);
        else controller.close();
      };
      return { stream: new ReadableStream({ pull }) };
    },
  };
}

/** @type {(prompt: Prompt, take: number) => Part[]} */
function scriptFor(prompt, take) {
  const last = prompt.at(-1);
  if (last?.role === 'tool') {
    const results = last.content.flatMap((part) => (part.type === 'tool-result' ? textOf(part) : []));
    return write('text', results.join(' '));
  }
  const content = last?.role === 'user' ? last.content : [];
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const file = content.find((part) => part.type === 'file');
  /** @type {(words: string) => Part[]} */
  const say = (words) => write('text', take > 1 ? `Take ${take}.\n\n${words}` : words);
  if (file) return say(`I got ${file.mediaType} named ${file.filename}.`);
  if (/fail/i.test(text)) {
    const error = new Error('The model is overloaded. Try again.');
    return take > 1 ? say('It worked this time.') : [...say('Let me look that').slice(0, -1), { type: 'error', error }];
  }
  if (/story/i.test(text)) {
    return say(
      Array.from({ length: 20 }, (_, day) => `**Day ${day + 1}.** The keeper lit the lamp again.`).join('\n\n'),
    );
  }
  if (/think/i.test(text))
    return [...write('reasoning', 'A bat costs a dollar more, so take half.'), ...say('The ball costs **5 cents**.')];
  if (/sources/i.test(text)) {
    /** @type {Part[]} */
    const found = [
      { type: 'source', sourceType: 'url', id: 's', url: 'https://example.com/oslo', title: 'Oslo' },
      { type: 'file', mediaType: 'image/png', data: 'AAAA' },
    ];
    return [...say('Here is a map.'), ...found];
  }
  const to = /\S+@\S+/.exec(text)?.[0];
  const calls = [
    ...(/time zone/i.test(text) ? call('get_time_zone', {}) : []),
    ...(/weather/i.test(text) ? call('get_weather', { city: / in (\w+)/.exec(text)?.[1] ?? 'Paris' }) : []),
    ...(/email/i.test(text) ? call('send_email', { to, subject: 'Lunch on Friday' }) : []),
  ];
  return calls.length ? calls : say(`You said: ${text}`);
}

/** @type {(result: { toolName: string, output: { type: string, value?: unknown, reason?: string } }) => string} */
function textOf({ toolName, output }) {
  if (output.type !== 'text') return `That did not go ahead: ${output.reason ?? output.value}`;
  return toolName === 'get_time_zone' ? `Your browser says: ${output.value}` : String(output.value);
}

/**
 * As OpenAI's does, it gives every part the same id.
 * @type {(kind: 'text' | 'reasoning', words: string) => Part[]}
 */
function write(kind, words) {
  const deltas = words.split(/(?=\s)/).map((delta) => ({ type: `${kind}-delta`, id: '0', delta }));
  return /** @type {Part[]} */ ([{ type: `${kind}-start`, id: '0' }, ...deltas, { type: `${kind}-end`, id: '0' }]);
}

/** @type {(toolName: string, args: object) => Part[]} */
function call(toolName, args) {
  const [id, input] = [randomUUID(), JSON.stringify(args)];
  return [
    { type: 'tool-input-start', id, toolName },
    ...(input.match(/.{1,6}/g) ?? []).map((delta) => /** @type {Part} */ ({ type: 'tool-input-delta', id, delta })),
    { type: 'tool-input-end', id },
    { type: 'tool-call', toolCallId: id, toolName, input },
  ];
}
