// LangChain's real provider packages, each reading a made-up answer of its API through a `fetch` that goes nowhere.
import { ChatAnthropic } from '@langchain/anthropic';
import { ChatOpenAI } from '@langchain/openai';

type Event = { type?: string } & Record<string, unknown>;

export const sse = (events: Event[]) =>
  events.map((data) => `${data.type ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`).join('');

function answering(events: Event[]) {
  return async () => new Response(sse(events), { headers: { 'content-type': 'text/event-stream' } });
}

export const block = (index: number, content_block: object, ...deltas: object[]): Event[] => [
  { type: 'content_block_start', index, content_block },
  ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
  { type: 'content_block_stop', index },
];

const anthropic: Event[] = [
  {
    type: 'message_start',
    message: { id: 'a1', role: 'assistant', model: 'm', content: [], usage: { input_tokens: 3, output_tokens: 0 } },
  },
  ...block(
    0,
    { type: 'thinking', thinking: '' },
    { type: 'thinking_delta', thinking: 'Let me' },
    { type: 'thinking_delta', thinking: ' think.' },
    { type: 'signature_delta', signature: 'c2lnbmVk' },
  ),
  ...block(1, { type: 'redacted_thinking', data: 'c2VjcmV0' }),
  ...block(2, { type: 'thinking', thinking: '' }, { type: 'thinking_delta', thinking: 'Now I know.' }),
  ...block(3, { type: 'text', text: '' }, { type: 'text_delta', text: 'The answer' }),
  ...block(
    4,
    { type: 'text', text: '' },
    { type: 'citations_delta', citation: { type: 'char_location', cited_text: '42', document_index: 0 } },
    { type: 'text_delta', text: ' is 42.' },
  ),
  ...block(
    5,
    { type: 'tool_use', id: 'c1', name: 'add', input: {} },
    { type: 'input_json_delta', partial_json: '{"a":' },
    { type: 'input_json_delta', partial_json: '42}' },
  ),
  { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 9 } },
  { type: 'message_stop' },
];

const summary = (summary_index: number, ...deltas: string[]): Event[] => [
  { type: 'response.reasoning_summary_part.added', summary_index, part: { type: 'summary_text', text: '' } },
  ...deltas.map((delta) => ({ type: 'response.reasoning_summary_text.delta', summary_index, delta })),
];

const responses: Event[] = [
  { type: 'response.created', response: { id: 'a1', model: 'm', output: [] } },
  { type: 'response.output_item.added', output_index: 0, item: { type: 'reasoning', id: 'rs_1', summary: [] } },
  ...summary(0, 'Let me', ' think.'),
  ...summary(1, 'Now I', ' know.'),
  ...['The answer', ' is 42.'].map((delta) => ({ type: 'response.output_text.delta', content_index: 0, delta })),
  {
    type: 'response.output_text.annotation.added',
    content_index: 0,
    annotation: { type: 'url_citation', url: 'https://example.com/42', title: '42', start_index: 0, end_index: 3 },
  },
  { type: 'response.output_item.done', item: { type: 'image_generation_call', id: 'i1', result: 'aW1hZ2U=' } },
  {
    type: 'response.output_item.added',
    output_index: 3,
    item: { type: 'function_call', id: 'fc_1', call_id: 'c1', name: 'add', arguments: '' },
  },
  ...['{"a":', '42}'].map((delta) => ({ type: 'response.function_call_arguments.delta', output_index: 3, delta })),
  {
    type: 'response.completed',
    response: { id: 'a1', model: 'm', output: [], usage: { input_tokens: 3, output_tokens: 9, total_tokens: 12 } },
  },
];

const completions: Event[] = [
  ...[
    { role: 'assistant', content: null, reasoning_content: 'Let me think.' },
    { content: null, reasoning_content: '\n\nNow I know.' },
    { content: 'The answer' },
    { content: ' is 42.' },
    { tool_calls: [{ index: 0, id: 'c1', type: 'function', function: { name: 'add', arguments: '{"a":' } }] },
    { tool_calls: [{ index: 0, function: { arguments: '42}' } }] },
  ].map((delta) => ({ id: 'a1', model: 'm', choices: [{ index: 0, delta }] })),
  { id: 'a1', choices: [], usage: { prompt_tokens: 3, completion_tokens: 9, total_tokens: 12 } },
];

const settings = { model: 'm', apiKey: 'none', maxRetries: 0 };

/** Each thinks in two paragraphs, answers, calls `add` and reports its usage. */
export const MODELS = {
  Anthropic: () =>
    new ChatAnthropic({
      ...settings,
      thinking: { type: 'enabled', budget_tokens: 1024 },
      clientOptions: { fetch: answering(anthropic) },
    }),
  'OpenAI Responses': () =>
    new ChatOpenAI({ ...settings, useResponsesApi: true, configuration: { fetch: answering(responses) } }),
  'OpenAI Chat Completions': () => new ChatOpenAI({ ...settings, configuration: { fetch: answering(completions) } }),
};
