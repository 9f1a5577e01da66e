import { randomUUID } from 'node:crypto';
import { getStore } from '@langchain/langgraph';
import { tool } from 'langchain';
import { z } from 'zod';

/** The demo has one user. An app would add the user's id, and enforce it in the server's auth handlers. */
const NAMESPACE = ['memories'];
const MOST_RECALLED = 100;

export const remember = tool(
  async ({ fact }) => {
    await getStore()?.put(NAMESPACE, randomUUID(), { text: fact });
    return `I will remember: ${fact}`;
  },
  {
    name: 'remember',
    description: 'Keep a fact about the user for later conversations.',
    schema: z.object({ fact: z.string() }),
  },
);

/** What the agent or the user has stored, as a Markdown list. */
export async function recall(): Promise<string> {
  const items = (await getStore()?.search(NAMESPACE, { limit: MOST_RECALLED })) ?? [];
  return items.map(({ value }) => `- ${value['text']}`).join('\n');
}
