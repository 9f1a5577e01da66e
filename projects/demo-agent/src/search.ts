import { setTimeout as sleep } from 'node:timers/promises';

export interface Source {
  title: string;
  url: string;
}

const SAMPLES = {
  web: {
    latencyMs: 600,
    title: 'An introduction',
    excerpt: 'Guides agree on the basics, and advise starting with a small trial.',
  },
  papers: {
    latencyMs: 1800,
    title: 'A review of studies',
    excerpt: 'Studies find a modest benefit, which depends on the setting.',
  },
  news: {
    latencyMs: 1200,
    title: 'The year in review',
    excerpt: 'Interest has grown this year, as the costs have come down.',
  },
};

export type Collection = keyof typeof SAMPLES;

/** Sample results, so that the demo runs offline. Call your own search API here. */
export async function search(
  collection: Collection,
  query: string,
  signal?: AbortSignal,
): Promise<{ source: Source; excerpt: string }> {
  const { latencyMs, title, excerpt } = SAMPLES[collection];
  await sleep(latencyMs, undefined, { signal });
  const url = `https://example.com/${collection}?${new URLSearchParams({ q: query })}`;
  return { source: { title: `${title} (sample)`, url }, excerpt };
}
