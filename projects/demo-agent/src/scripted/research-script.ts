import { byTurn } from './turn.js';

export const plannerScript = byTurn(({ prompt }) => ({
  text: `Find the background to "${prompt}"\nCheck what studies have measured\nSee what changed recently`,
}));

export const readerScript = byTurn(({ prompt }) => ({ text: prompt.split('\n').at(-1) }));

export const writerScript = byTurn(({ prompt }) => ({
  text: `Here is what the three sources say.\n\n${prompt}`,
  delayMs: 40,
}));
