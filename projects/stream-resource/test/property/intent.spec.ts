import fc from 'fast-check';
import { scenarios } from './intent/scenario';
import { simulate } from './intent/simulation';
import { propertySettings } from './settings';

const settings = propertySettings(400);

it(
  'does what each user last decided, once, and loses nothing that they gave it',
  () => fc.assert(fc.asyncProperty(scenarios, simulate), settings),
  60_000 + settings.numRuns * 1000,
);
