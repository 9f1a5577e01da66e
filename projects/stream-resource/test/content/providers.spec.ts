import { AIMessage, AIMessageChunk } from '@langchain/core/messages';
import { FakeTransport, say, snapshot, token } from '../basics/fake-transport';
import { page } from '../support/page';
import { MODELS } from './provider-streams';

const text = 'The answer is 42.';
const reasoning = 'Let me think.\n\nNow I know.';
const asJson = (value) => JSON.parse(JSON.stringify(value));
/** As the JS server writes a message. */
const onWire = (message) => asJson({ ...message.toDict().data, type: 'ai', id: 'a1' });

function start() {
  const transport = new FakeTransport();
  const agent = page().open({ assistantId: 'agent', transport, throttle: false });
  const outcome = agent.submit(say('Hi'));
  return { agent, transport, outcome };
}

describe.each(Object.entries(MODELS))('the LangChain package for %s', (_, createModel) => {
  const chunks = [];
  let whole;

  beforeAll(async () => {
    for await (const chunk of await createModel().stream('Hi')) chunks.push(chunk);
    whole = chunks.reduce((sum, chunk) => sum.concat(chunk));
  });

  it('streams into the message that LangChain itself adds up', async () => {
    const { agent, transport } = start();
    for (const chunk of chunks) {
      await transport.send(token(onWire(chunk)));
      const shown = agent.messages()[1];
      expect(text.startsWith(shown?.text ?? '') && reasoning.startsWith(shown?.reasoning ?? '')).toBe(true);
    }
    expect(agent.messages()[1]).toMatchObject({
      text,
      reasoning,
      tool_calls: [{ id: 'c1', name: 'add', args: { a: 42 } }],
      usage_metadata: { input_tokens: 3, output_tokens: 9, total_tokens: 12 },
    });
    expect(agent.messages()[1].content).toEqual(asJson(whole.content));
  });

  it('is read the same when stored, and is sent back whole', async () => {
    const { agent, transport, outcome } = start();
    await transport.send(snapshot({ messages: [onWire(whole)] }), null);
    await outcome;
    expect(agent.messages()).toMatchObject([{ text, reasoning }]);

    void agent.submit({ messages: agent.messages() });
    await transport.send(null);
    expect(transport.requests[1].body.input.messages).toEqual([onWire(whole)]);
  });

  it("is read the same as LangChain's standard blocks", async () => {
    const { agent, transport } = start();
    // LangChain makes no block of `reasoning_content`.
    const { reasoning_content } = whole.additional_kwargs;
    const message = new AIMessage({ contentBlocks: whole.contentBlocks, additional_kwargs: { reasoning_content } });
    await transport.send(snapshot({ messages: [onWire(message)] }));
    expect(agent.messages()[0].text).toBe(text);
    expect(agent.messages()[0].reasoning).toMatch(/^Let me think\.\s*Now I know\.$/);
  });
});

describe('the shapes of other packages', () => {
  const thoughts = (toChunk) => ['Let me', ' think.'].map(toChunk);
  const SHAPES = {
    'google-genai': thoughts((thinking) => ({ content: [{ type: 'thinking', thinking }] })),
    'google-vertexai': thoughts((reasoning) => ({ content: [{ type: 'reasoning', reasoning }] })),
    aws: [
      ...thoughts((reasoning) => ({ content: [{ type: 'reasoning', reasoning, index: 0 }] })),
      { content: [{ type: 'reasoning', reasoning: '', signature: 'c2ln', index: 0 }] },
      { content: [{ type: 'reasoning_content', redactedContent: 'c2VjcmV0' }] },
    ],
    ollama: thoughts((reasoning_content) => ({ content: '', additional_kwargs: { reasoning_content } })),
  };

  it.each(Object.entries(SHAPES))('reads %s while it streams', async (_, chunks) => {
    const { agent, transport } = start();
    await transport.send(...[...chunks, 'The answer', ' is 42.'].map(token));
    expect(agent.messages()[1]).toMatchObject({ text, reasoning: 'Let me think.' });
  });

  it('reads a refusal in a block, as Python writes it', async () => {
    const { agent, transport } = start();
    await transport.send(token({ content: [{ type: 'refusal', refusal: 'I cannot.', index: 0 }] }));
    expect(agent.messages()[1].text).toBe('I cannot.');
  });

  it('reads chunks that were built from contentBlocks', async () => {
    const { agent, transport } = start();
    const chunks = ['The answer', ' is 42.'].map(
      (text) => new AIMessageChunk({ contentBlocks: [{ type: 'text', text, index: 0 }] }),
    );
    await transport.send(...chunks.map(onWire).map(token));
    expect(agent.messages()[1]?.text).toBe(text);
  });

  it.each([
    ['a block for each token', thoughts((thinking) => ({ type: 'thinking', thinking })), 'Let me think.'],
    ["Gemini's own parts", [{ text: 'Hm.', thought: true }], 'Hm.'],
    ['a summary in parts', [{ type: 'reasoning', summary: [{ text: 'One.' }, { text: 'Two.' }] }], 'One.\n\nTwo.'],
    ['a text file', [{ type: 'text-plain', text: 'File.', mimeType: 'text/plain' }], ''],
    ['a text file of LangChain 0.3', [{ type: 'text', source_type: 'text', text: 'File.' }], ''],
    ['items that are no blocks', [null, 7, { type: 'text', text: null }], ''],
  ])('reads stored content with %s', async (_, blocks, reasoning) => {
    const { agent, transport } = start();
    const content = [...blocks, 'The answer', { type: 'text', text: ' is 42.' }];
    await transport.send(snapshot({ messages: [{ type: 'ai', id: 'a1', content }] }));
    expect(agent.messages()[0]).toMatchObject({ text, reasoning, content });
  });
});
