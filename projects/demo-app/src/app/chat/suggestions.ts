import type { Suggestion } from '../ui/empty-state';

export const SUGGESTIONS: Suggestion[] = [
  { prompt: 'Explain signals with code', shows: 'Markdown' },
  { prompt: 'Email the team about lunch', shows: 'A tool that needs approval' },
  { prompt: 'Book a table for two', shows: 'Two questions at once' },
  { prompt: 'Plan a trip to Lisbon', shows: 'Two sub-agents at once' },
  { prompt: 'Think through a riddle', shows: 'Reasoning' },
  { prompt: 'What is my time zone?', shows: 'A tool in the browser' },
  { prompt: 'Tell me a long story', shows: 'Try Stop, or refresh the page' },
  { prompt: 'Try something flaky', shows: 'An error, then Retry' },
  { prompt: 'Say something unsafe', shows: 'HTML stays text' },
];
