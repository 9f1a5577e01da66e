// A mock of the providers' APIs on loopback. It answers 400 to what they refuse, and keeps the bodies that it got.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { json } from 'node:stream/consumers';
import { block, sse } from './provider-streams';

export const PROVIDERS = ['anthropic', 'completions', 'responses'] as const;

const IMAGE_MAGIC = { 'image/png': '\x89PNG', 'image/jpeg': '\xff\xd8\xff', 'image/gif': 'GIF8', 'image/webp': 'RIFF' };
const MAGIC = { ...IMAGE_MAGIC, 'application/pdf': '%PDF' };

function check(isRight: unknown, problem: string) {
  if (!isRight) throw new Error(problem);
}

function checkMedia(type: string, data: string) {
  check(MAGIC[type] && atob(data).startsWith(MAGIC[type]), `The data is not ${type}.`);
}

function checkParts(content, fieldsByType: Record<string, string[]>) {
  for (const { type, ...fields } of Array.isArray(content) ? content : []) {
    check(fieldsByType[type], `Invalid type of part: ${type}.`);
    for (const name in fields) check(fieldsByType[type].includes(name), `Unknown field of ${type}: ${name}.`);
    if (fields.source) checkMedia(fields.source.media_type, fields.source.data);
    const url = fields.image_url?.url ?? fields.image_url ?? (fields.file ?? fields).file_data;
    if (url) checkMedia(...(/^data:(.*);base64,(.*)$/.exec(url).slice(1) as [string, string]));
  }
}

/** Each call must have its result before the conversation goes on. */
function checkResults(steps: { calls?: string; answers?: string }[]) {
  const open = new Set<string>();
  for (const { calls, answers } of [...steps, {}]) {
    if (calls) open.add(calls);
    else if (answers) check(open.delete(answers), `The result for ${answers} has no call.`);
    else check(!open.size, `The call ${[...open]} has no result.`);
  }
}

const partsOf = ({ content }) => (Array.isArray(content) ? content : [{}]);

const APIS = {
  '/v1/messages': {
    check({ messages }) {
      const user = { text: ['text'], image: ['source'], document: ['source'], tool_result: ['content', 'tool_use_id'] };
      for (const { role, content } of messages) if (role === 'user') checkParts(content, user);
      checkResults(messages.flatMap(partsOf).map(({ id, tool_use_id }) => ({ calls: id, answers: tool_use_id })));
    },
    answer: (call) => [
      { type: 'message_start', message: { id: crypto.randomUUID(), role: 'assistant', content: [], usage: {} } },
      ...(call
        ? block(
            0,
            { type: 'tool_use', id: 'c1', name: call, input: {} },
            { type: 'input_json_delta', partial_json: '{}' },
          )
        : block(0, { type: 'text', text: '' }, { type: 'text_delta', text: 'Taken.' })),
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 1 } },
      { type: 'message_stop' },
    ],
  },
  '/chat/completions': {
    check({ messages }) {
      for (const { content } of messages)
        checkParts(content, { text: ['text'], image_url: ['image_url'], file: ['file'] });
      checkResults(
        messages.flatMap((one) => one.tool_calls?.map(({ id }) => ({ calls: id })) ?? { answers: one.tool_call_id }),
      );
    },
    answer(call) {
      const tool_calls = [{ index: 0, id: 'c1', type: 'function', function: { name: call, arguments: '{}' } }];
      const delta = { role: 'assistant', ...(call ? { tool_calls } : { content: 'Taken.' }) };
      return [{ id: crypto.randomUUID(), model: 'm', choices: [{ index: 0, delta, finish_reason: 'stop' }] }];
    },
  },
  '/responses': {
    check({ input }) {
      const user = { input_text: ['text'], input_image: ['image_url'], input_file: ['file_data', 'filename'] };
      for (const { role, content } of input) if (role === 'user') checkParts(content, user);
      checkResults(input.map(({ type, call_id }) => ({ [type === 'function_call' ? 'calls' : 'answers']: call_id })));
    },
    answer(call) {
      const response = { id: crypto.randomUUID(), model: 'm', output: [] };
      const item = { type: 'function_call', id: 'f1', call_id: 'c1', name: call, arguments: '{}' };
      return [
        { type: 'response.created', response },
        call
          ? { type: 'response.output_item.added', output_index: 0, item }
          : { type: 'response.output_text.delta', output_index: 0, content_index: 0, delta: 'Taken.' },
        { type: 'response.completed', response },
      ];
    },
  },
};

const running: Server[] = [];
afterEach(() => running.splice(0).forEach((mock) => mock.close()));

/** Answers "Taken.", or at first with a call of the tool `firstCall`. `config` points the test graphs at it. */
export async function strictProvider(provider: (typeof PROVIDERS)[number], firstCall?: string) {
  const bodies = [];
  const mock = createServer(async (request, response) => {
    const api = APIS[request.url];
    const isFirst = bodies.push(await json(request)) === 1;
    response.setHeader('connection', 'close');
    try {
      api.check(bodies.at(-1));
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(sse(api.answer(isFirst && firstCall)));
    } catch ({ message }) {
      response.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { message } }));
    }
  });
  running.push(mock);
  await once(mock.listen(0, '127.0.0.1'), 'listening');
  return { bodies, config: { configurable: { provider, port: mock.address().port } } };
}
