// AG-UI's own LangGraph adapter, served over HTTP. `/{graph}` has its defaults, and `/{graph}/standard` sends
// interrupts in the protocol's form. A request that the protocol's schema refuses gets a 422.
// So that one page can try every protocol, `/ai-sdk/…` is a server on the AI SDK, and `/langgraph/…` the graphs' own.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { RunAgentInputSchema } from '@ag-ui/core/schemas';
import { EventEncoder } from '@ag-ui/encoder';
import { LangGraphAgent } from '@ag-ui/langgraph';
import { serveAiSdk } from './ai-sdk-routes.mjs';
import { forwardTo } from '../install/gateway.mjs';

const deploymentUrl = process.argv[2] ?? '';
const encoder = new EventEncoder();

const server = createServer(async (request, response) => {
  const [, graphId = '', form] = (request.url ?? '').split('/');
  if (graphId === 'ai-sdk') return serveAiSdk(request, response);
  if (graphId === 'langgraph') return forwardTo(deploymentUrl, '/langgraph')(request, response);
  const { data: input, error } = RunAgentInputSchema.safeParse(await json(request).catch(() => null));
  if (error) return void response.writeHead(422).end(JSON.stringify({ issues: error.issues }));
  const agent = new LangGraphAgent({
    deploymentUrl,
    graphId,
    emitInterruptOutcome: form === 'standard',
    initialMessages: input.messages,
  });
  response.writeHead(200, { 'content-type': encoder.getContentType() });
  response.on('close', () => response.writableEnded || agent.abortRun());
  agent.run(input).subscribe({
    next: (event) => response.write(encoder.encode(event)),
    error: () => response.destroy(),
    complete: () => response.end(),
  });
});

server.listen(0, '127.0.0.1', () => {
  process.send?.(`http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`);
});
process.on('disconnect', () => process.exit());
