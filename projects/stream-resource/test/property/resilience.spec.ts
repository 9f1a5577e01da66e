import fc from 'fast-check';
import { scenarios } from './scenario';
import { propertySettings } from './settings';
import { simulate } from './simulation';

const settings = propertySettings(200);

it(
  "ends equal to the server's state, whatever happens to the connection and whatever the user does",
  () => fc.assert(fc.asyncProperty(scenarios, simulate), settings),
  60_000 + settings.numRuns * 1000,
);

it('does not rewind to a run that was found while its thread had no ref, and has ended since', () => {
  const node = { thinks: false, words: 1, toolCalls: 0, customEvents: 1, storedId: 'same', ending: 'returns' } as const;
  const world = { dialect: 'js', replay: 'rest', skipsIds: false, hidesRunId: false, throttle: false } as const;
  return simulate({
    ...world,
    latencyMs: 10,
    noise: 0,
    turns: [[[node], [node], [node], [node]]],
    script: [
      [100, 'refresh'],
      [0, 'switch'],
      [600, 'switch'],
    ],
  });
});
