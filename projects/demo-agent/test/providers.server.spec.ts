import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { startAgentServer } from '../../../tools/servers/agent-server.mjs';
import { AgentApi } from '../../stream-resource/test/support/server';

const WORDS = ['Hello from', ' the mock.'];

const openAiChunk = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ id: 'c1', model: 'mock-1', choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
const anthropicEvent = (type, fields = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

const STREAMS = {
  '/chat/completions': [
    ...WORDS.map((content) => openAiChunk({ role: 'assistant', content })),
    openAiChunk({}, 'stop'),
    'data: [DONE]\n\n',
  ],
  '/v1/messages': [
    anthropicEvent('message_start', {
      message: {
        id: 'm1',
        role: 'assistant',
        model: 'mock-1',
        content: [],
        usage: { input_tokens: 1, output_tokens: 0 },
      },
    }),
    anthropicEvent('content_block_start', { index: 0, content_block: { type: 'text', text: '' } }),
    ...WORDS.map((text) => anthropicEvent('content_block_delta', { index: 0, delta: { type: 'text_delta', text } })),
    anthropicEvent('content_block_stop', { index: 0 }),
    anthropicEvent('message_delta', { delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 2 } }),
    anthropicEvent('message_stop'),
  ],
};

describe('DEMO_MODEL', () => {
  it.concurrent.each(['openai', 'anthropic'])('makes %s answer, with the key and the tools', async (provider) => {
    const requests = [];
    const mock = createServer(async (request, response) => {
      requests.push({ headers: request.headers, body: await json(request) });
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(STREAMS[request.url]?.join(''));
    });
    await once(mock.listen(0, '127.0.0.1').unref(), 'listening');
    const agent = await startAgentServer({
      graphs: 'demo',
      env: {
        DEMO_MODEL: `${provider}:mock-1`,
        [`${provider.toUpperCase()}_API_KEY`]: 'mock-key',
        [`${provider.toUpperCase()}_BASE_URL`]: `http://127.0.0.1:${mock.address().port}`,
        // These would win over the mock's address.
        ANTHROPIC_API_URL: undefined,
        OPENAI_API_BASE: undefined,
      },
    });
    try {
      const api = new AgentApi(agent.url);
      expect(await api.texts(await api.seed('chat', 'Hi'))).toEqual(['Hi', 'Hello from the mock.']);
      const [{ headers, body }] = requests;
      expect(headers['x-api-key'] ?? headers.authorization).toContain('mock-key');
      expect(body).toMatchObject({ model: 'mock-1', stream: true });
      expect(body.tools.map((tool) => (tool.function ?? tool).name)).toContain('send_email');
    } finally {
      await agent.stop();
      mock.close();
    }
  });

  it.concurrent('stops the server from starting when it names no known provider', async () => {
    await expect(startAgentServer({ graphs: 'demo', env: { DEMO_MODEL: 'gpt' } })).rejects.toThrow(
      'DEMO_MODEL is "gpt". Set it to',
    );
  });
});
