import { asJson, parseJson, writeJson } from 'stream-resource/internal';
import { isEqual, share } from 'stream-resource/internal/client';

interface Order {
  id: number;
  ids: number[];
}
const parse = (text: string) => parseJson(text) as Order;

describe('JSON with integers past 2^53', () => {
  it.each([
    '{"id":9007199254740993}',
    '{"ids":[9007199254740992,9007199254740993,-9007199254740993,1]}',
    '{"a":[{"id":1000000000000000000001}],"__proto__":340282366920938463463374607431768211455}',
    '{"text":"[9007199254740993, \\"a\\":9007199254740993}","id":9007199254740995,"cost":0.1234567890123456}',
    '{"joules":1.2345678901234567e+17}',
  ])('writes %s as it was read, also after a copy', (text) => {
    expect(writeJson(asJson(parse(text)))).toBe(text);
  });

  it('gives the app a number, and shows it no other key', () => {
    expect(Object.entries(parse('{ "id" :\r\n 9007199254740993\n}'))).toEqual([['id', 2 ** 53]]);
  });

  it('keeps the digits through a spread, but not for another number', () => {
    const order = parse('{ "id": 9007199254740993 }');
    expect(writeJson({ ...order, note: 'x' })).toBe('{"id":9007199254740993,"note":"x"}');
    expect(writeJson({ ...order, id: 2 ** 60 })).toBe('{"id":1152921504606847000}');
  });

  it('keeps the digits of both objects that are merged', () => {
    const merged = { ...parse('{"a":9007199254740993}'), ...parse('{"b":9007199254740995}') };
    expect(writeJson(merged)).toBe('{"a":9007199254740993,"b":9007199254740995}');
  });

  it('looks up a number that has left its object', () => {
    const state = parse('{"ids":[9007199254740993,1234567890123456789],"joules":1.5e17}');
    expect(writeJson({ ids: [...state.ids].reverse(), joules: 1.5e17 }, state)).toBe(
      '{"ids":[1234567890123456789,9007199254740993],"joules":150000000000000000}',
    );
  });

  it.each([
    ['two ids round to it', parse('{"ids":[9007199254740992,9007199254740993]}')],
    ['another parser has rounded it', JSON.parse('{"ids":[9007199254740993]}')],
  ])('names the key where %s', (_, state) => {
    expect(() => writeJson({ order: { ids: [...state.ids] } }, state)).toThrow('"order.ids.0" is an integer past 2^53');
  });

  it.each(['{"id":900719925474099#}', '{"ids":[900719925474099#]}'])(
    'sees a change of the last digit in %s',
    (text) => {
      const [before, after] = [text.replace('#', '2'), text.replace('#', '3')];
      expect(isEqual(parse(before), parse(after))).toBe(false);
      expect(writeJson(share(parse(before), parse(after)))).toBe(after);
      const same = parse(after);
      expect(share(same, parse(after))).toBe(same);
    },
  );
});
