import fc from 'fast-check';
import { scenarios } from './outbox/scenario';
import { simulate } from './outbox/simulation';
import { propertySettings } from './settings';

const settings = propertySettings(200);

it(
  'keeps all input over reloads, closed tabs, sign-outs and a failing storage, and from every other user',
  () => fc.assert(fc.asyncProperty(scenarios, simulate), settings),
  60_000 + settings.numRuns * 1000,
);
