import fc from 'fast-check';
import { propertySettings } from '../property/settings';
import { ai, chunk, started } from './script';

const settings = propertySettings(150);

const space = fc.constantFrom('', '', ' ', '\n  ', '\r\n\t');
const character = fc.constantFrom(
  ...['a', ' ', 'é', '🙂', '{', '}', '[', ']', ',', ':', 'u'],
  ...['\\"', '\\\\', '\\/', '\\n', '\\t', '\\b', '\\f', '\\r', '\\u00e9', '\\u0000', '\\ud83d\\ude42', '\\uD83D'],
);
const string = fc.array(character, { maxLength: 6 }).map((characters) => `"${characters.join('')}"`);
const key = fc.oneof(string, fc.constantFrom('"__proto__"', '"constructor"', '"toString"', '""', '"0"'));
const literal = fc.oneof(
  fc.constantFrom('true', 'false', 'null', '0', '-0', '1E+2', '-1.5e-7', '12345678901234567890'),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
);

/** JSON as text, since `JSON.stringify` has only one spelling for each value. */
const { object } = fc.letrec<{ value: string; list: string; object: string }>((tie) => ({
  value: fc
    .tuple(space, fc.oneof({ maxDepth: 3 }, string, literal, tie('list'), tie('object')), space)
    .map((parts) => parts.join('')),
  list: fc.array(tie('value'), { maxLength: 4 }).map((items) => `[${items}]`),
  object: fc
    .array(fc.tuple(space, key, space, fc.constant(':'), tie('value')), { maxLength: 4 })
    .map((fields) => `{${fields.map((parts) => parts.join(''))}}`),
}));

const repeat = (count: number, item: (at: number) => string) => Array.from({ length: count }, (_, at) => item(at));
const large = fc.oneof(
  fc.tuple(fc.nat(300), object).map(([depth, inner]) => '{"a":['.repeat(depth) + inner + ']}'.repeat(depth)),
  fc.tuple(fc.nat(4000), literal).map(([width, item]) => `{"list":[${repeat(width, () => item)}]}`),
  fc.tuple(fc.nat(300), string).map(([width, item]) => `{${repeat(width, (at) => `"k${at}":${item}`)}}`),
);

/** Streams the pieces, and returns the arguments as they were after each. The script freezes each of them. */
async function stream(pieces: string[]) {
  const { script, agent } = await started();
  const seen: unknown[] = [];
  for (const [at, args] of pieces.entries()) {
    await script.emit(
      chunk(ai('a', '', { tool_call_chunks: [{ index: 0, args, ...(!at && { id: 'c', name: 'f' }) }] })),
    );
    expect(agent.error()).toBeUndefined();
    seen.push(agent.toolCalls()[0]!.args);
  }
  script.page.close();
  return seen;
}

/** Tells `-0` from `0`, and an own `__proto__` from a prototype. */
function spell(value: unknown): string {
  return JSON.stringify(value, (_, part) => {
    if (Object.is(part, -0)) return 'minus zero';
    const isPlain = !part || typeof part !== 'object' || Array.isArray(part) || part.__proto__ === Object.prototype;
    return isPlain || Object.hasOwn(part, '__proto__') ? part : 'polluted';
  });
}

it(
  'ends equal to JSON.parse wherever the arguments are cut, and changes no value that it has shown',
  () =>
    fc.assert(
      fc.asyncProperty(
        fc.oneof({ arbitrary: object, weight: 3 }, { arbitrary: large, weight: 1 }),
        fc.array(fc.nat(), { maxLength: 12 }),
        fc.boolean(),
        async (json, positions, isCutEverywhere) => {
          const everywhere = isCutEverywhere && json.length < 200;
          const cuts = everywhere ? Object.keys(json).map(Number) : positions.map((at) => at % json.length);
          const pieces = [0, ...cuts.sort((a, b) => a - b)].map((from, at) => json.slice(from, cuts[at]));
          expect(spell((await stream(pieces)).at(-1))).toBe(spell(JSON.parse(json)));
        },
      ),
      settings,
    ),
  60_000 + settings.numRuns * 100,
);

it('shows arguments as they grow, without half an escape, and shares the parts that are finished', async () => {
  const seen = await stream(['{"to":["a"],"te', 'xt":"caf\\u00', 'e9","n":1', '2}']);
  const to = ['a'];
  expect(seen).toEqual([{ to }, { to, text: 'caf' }, { to, text: 'café', n: 1 }, { to, text: 'café', n: 12 }]);
  expect(new Set(seen.map((args) => (args as { to: unknown }).to)).size).toBe(1);
});

it('takes arguments that are nested 50,000 deep', async () => {
  const seen = await stream([`{"a":${'['.repeat(50_000)}`, `${']'.repeat(50_000)}}`]);
  let depth = 0;
  for (let part = (seen[1] as { a: unknown }).a; Array.isArray(part); part = part[0]) depth++;
  expect(depth).toBe(50_000);
});
