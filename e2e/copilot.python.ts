// The copilot on the generated Python middleware. `npm run e2e:python` runs it.
import { copilotJourneys } from './support/copilot';

copilotJourneys(() => process.env['COPILOT_URL']!);
