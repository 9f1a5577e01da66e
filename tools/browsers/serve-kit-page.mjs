// Hosts e2e/page until it is interrupted, or with --ag-ui e2e/ag-ui-page.
import { once } from 'node:events';
import { hostKitPage } from './kit-page.mjs';

await hostKitPage(process.argv.includes('--ag-ui'), async (url) => {
  console.log(`The page is at ${url}`);
  await once(process, 'SIGINT');
});
