import { MessagesValue, START, StateGraph, StateSchema } from '@langchain/langgraph';
import { z } from 'zod';
import { say } from './parts.js';

// AG-UI's adapter asks for a graph's schemas at each run. For an `Annotation`, the server has to compile its source.
const Notes = new StateSchema({ messages: MessagesValue, document: z.string().default('') });

export const shouts = new StateGraph(Notes)
  .addNode('agent', async ({ document }) => ({ ...(await say(`Read: ${document}`)), document: document.toUpperCase() }))
  .addEdge(START, 'agent');
