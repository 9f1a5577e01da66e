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
