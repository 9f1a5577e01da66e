import { createAgent } from 'langchain';
// The file that `ng generate stream-resource:page-middleware` writes.
import { pageMiddleware } from '../../stream-resource/schematics/agent/files/page-middleware.js';
import { createModel } from './model.js';
import { ordersScript } from './scripted/orders-script.js';

/** It has no tools of its own: the page offers them all. */
export const graph = createAgent({
  model: await createModel(ordersScript),
  systemPrompt:
    'You help with the orders of an office supplier. To change an order, open it, fill the form and save it, ' +
    'one step at a time. The page asks the user before it saves or deletes, so do not ask yourself. Answer briefly.',
  middleware: [pageMiddleware],
});
