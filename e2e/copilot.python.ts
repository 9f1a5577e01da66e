// The copilot on the generated Python middleware. `npm run e2e:python` runs it.
import { copilotJourneys } from './support/copilot';
import { test } from './support/test';

// The stand-in refuses the mode `lifecycle`, and the run is then sent without it.
test.use({ expectedErrors: /status of 422/ });

copilotJourneys(() => process.env['COPILOT_URL']!);
