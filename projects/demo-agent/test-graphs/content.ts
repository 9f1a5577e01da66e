import type { AIMessageChunkFields } from '@langchain/core/messages';
import { answers, singleNode } from './parts.js';

const THOUGHT = ['Let me', ' think.'];
const ANSWER = ['The answer', ' is 42.'];

const plainAnswer = ANSWER.map((content) => ({ content }));
const blockAnswer = ANSWER.map((text) => ({ content: [{ type: 'text', text, index: 1 }] }));

/** One thought and one answer, as each provider's LangChain package streams them. */
const SHAPES: Record<string, AIMessageChunkFields[]> = {
  standard: [
    ...THOUGHT.map((reasoning) => ({ content: [{ type: 'reasoning', reasoning, index: 0 }] })),
    ...blockAnswer,
  ],
  anthropic: [
    ...THOUGHT.map((thinking) => ({ content: [{ type: 'thinking', thinking, index: 0 }] })),
    { content: [{ type: 'thinking', signature: 'c2lnbmVk', index: 0 }] },
    ...blockAnswer,
  ],
  openai: [
    { content: [{ type: 'reasoning', id: 'rs_1', summary: [], index: 0 }] },
    ...THOUGHT.map((text) => ({
      content: [{ type: 'reasoning', summary: [{ type: 'summary_text', text, index: 0 }], index: 0 }],
    })),
    ...blockAnswer,
  ],
  openai_kwargs: [
    ...THOUGHT.map((text) => ({
      content: [],
      additional_kwargs: { reasoning: { type: 'reasoning', summary: [{ type: 'summary_text', text, index: 0 }] } },
    })),
    ...blockAnswer,
  ],
  gemini: [...THOUGHT.map((thinking) => ({ content: [{ type: 'thinking', thinking }] })), ...plainAnswer],
  reasoning_content: [
    ...THOUGHT.map((text) => ({ content: '', additional_kwargs: { reasoning_content: text } })),
    ...plainAnswer,
  ],
  media: [
    ...blockAnswer,
    {
      content: [
        { type: 'text', text: '', index: 1, annotations: [{ type: 'citation', url: 'https://example.com/42' }] },
        { type: 'image', mimeType: 'image/png', data: 'aW1hZ2U=', index: 2 },
        { type: 'file', mimeType: 'application/pdf', data: 'ZmlsZQ==', index: 3 },
      ],
    },
  ],
  plain: plainAnswer,
};

export const content = singleNode(
  answers(({ prompt }) => {
    const chunks = SHAPES[prompt];
    return chunks ? { chunks } : { error: `Ask for one of: ${Object.keys(SHAPES).join(', ')}.` };
  }),
);
