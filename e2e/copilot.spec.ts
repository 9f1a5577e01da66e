import { copilotJourneys } from './support/copilot';
import { test } from './support/test';

test.describe('on LangGraph', () => copilotJourneys(() => process.env['COPILOT_URL']!));
test.describe('on AG-UI', () => copilotJourneys(() => `${process.env['COPILOT_URL']}?ag-ui`));
