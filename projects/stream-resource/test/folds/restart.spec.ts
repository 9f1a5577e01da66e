import { event, started } from './script';

it('tells after a restart only the custom events that are new, however alike they are', async () => {
  const heard: unknown[] = [];
  const { script } = await started({ onCustomEvent: (data) => heard.push(data) });
  const first = [{ a: 1, b: 2 }, [1, 2], 1, 1, null, []];
  const repeated = [{ b: 2, a: 1 }, 1, [1, 2], 1];
  const fresh = [{ a: 2, b: 1 }, [2, 1], { 0: 1, 1: 2 }, '1', 1, 'null', {}, [[]]];
  const custom = (data: unknown) => event('custom', data);
  await script.emit(event('metadata', { attempt: 1 }), ...first.map(custom));
  await script.emit(event('metadata', { attempt: 2 }), ...[...repeated, ...fresh].map(custom));
  expect(heard).toEqual([...first, ...fresh]);
});
