import type { BaseMessage } from '@langchain/core/messages';
import { getConfig, getCurrentTaskInput, ReducedValue, StateSchema } from '@langchain/langgraph';
import { typedUi, type UIMessage, uiMessageReducer } from '@langchain/langgraph-sdk/react-ui/server';
import { tool } from 'langchain';
import { z } from 'zod';

const SALES = [
  { label: 'Q1', value: 120 },
  { label: 'Q2', value: 180 },
  { label: 'Q3', value: 150 },
  { label: 'Q4', value: 240 },
];

/** Stores the pushed components, so that they come back after a refresh. */
export const UiState = new StateSchema({
  ui: new ReducedValue(z.array(z.any()).default([]), {
    inputSchema: z.any(),
    reducer: (stored: UIMessage[], update: UIMessage) => uiMessageReducer(stored, update),
  }),
});

export const chartSales = tool(
  ({ title }) => {
    const message = getCurrentTaskInput<{ messages: BaseMessage[] }>().messages.at(-1);
    typedUi(getConfig()).push({ name: 'bar-chart', props: { title, bars: SALES } }, { message });
    return 'Sales doubled over the year, from 120 in Q1 to 240 in Q4.';
  },
  {
    name: 'chart_sales',
    description: 'Show the user a chart of sample sales by quarter.',
    schema: z.object({ title: z.string() }),
  },
);
