const COMPLAINTS = ['arrived broken', 'came in the wrong size', 'was charged twice'];

/** Stands in for a webhook or a cron job. It goes past the library, so the page has to find these runs by itself. */
export async function startSampleRuns(assistantId: string): Promise<void> {
  const first = 1000 + Math.floor(Math.random() * 8000);
  for (const [at, complaint] of COMPLAINTS.entries()) {
    const title = `Order ${first + at} ${complaint}`;
    const thread = (await post('/threads', { metadata: { graph_id: assistantId, title } })) as { thread_id: string };
    const input = { messages: [{ role: 'user', content: `${title}. Please refund it.` }] };
    await post(`/threads/${thread.thread_id}/runs`, { assistant_id: assistantId, input });
  }
}

async function post(path: string, body: object): Promise<unknown> {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`/api${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.json();
}
