export const SUGGESTIONS = [
  { prompt: 'Explain signals with code', description: 'Markdown' },
  { prompt: 'Chart our sales', description: 'Generative UI' },
  { prompt: 'Remember that I like tea', description: 'A memory in the store' },
  { prompt: 'What do you know about me?', description: 'Memories, in any thread' },
  { prompt: 'Email the team about lunch', description: 'A tool that needs approval' },
  { prompt: 'Book a table for two', description: 'Two questions at once' },
  { prompt: 'Plan a trip to Lisbon', description: 'Two sub-agents at once' },
  { prompt: 'Think through a riddle', description: 'Reasoning' },
  { prompt: 'What is my time zone?', description: 'A tool in the browser' },
  { prompt: 'Tell me a long story', description: 'Try Stop, or refresh the page' },
  { prompt: 'Try something flaky', description: 'An error, then Retry' },
  { prompt: 'Say something unsafe', description: 'HTML stays text' },
];

/** The AI SDK's server has a shorter script. */
export const AI_SDK_SUGGESTIONS = [
  { prompt: 'What is the weather in Oslo?', description: 'A tool on the server' },
  { prompt: 'Email team@example.com', description: 'A tool that needs approval' },
  { prompt: 'Think through a riddle', description: 'Reasoning' },
  { prompt: 'What is my time zone?', description: 'A tool in the browser' },
  { prompt: 'Tell me a long story', description: 'Try Stop, or refresh the page' },
  { prompt: 'Please fail', description: 'An error, then Retry' },
];
