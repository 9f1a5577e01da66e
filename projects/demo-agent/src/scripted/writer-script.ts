import type { Reply } from './scripted-model.js';
import { byTurn, tagged, type Turn } from './turn.js';

const STEPS = ['Gather facts and advice', 'Write the section'];

const ANNOUNCEMENT = `# Meet Lighthouse 2.0

Lighthouse now tells you about a problem before your customers do.

- **Faster alerts.** They arrive in seconds.
- **One timeline.** Deploys and incidents sit side by side.
- **A free trial.** Start small, with one team.`;

const FAQ = `## Questions

**Do I have to migrate?** No. Your projects carry over.

**What does it cost?** The same as today.`;

/** Each reply follows the results of the one before. */
export const writerScript = byTurn((turn) => {
  const replies = [plan(0), delegate(turn), plan(1), write(turn), plan(2)];
  let results = 0;
  const next = replies.find(({ toolCalls = [] }) => (results += toolCalls.length) > turn.results.length);
  return next ?? { text: 'I added a section, and left the rest as it was.' };
});

export const researcherScript = byTurn(({ prompt, results: [found] }) =>
  found ? { text: found.text, delayMs: 50 } : { toolCalls: [{ name: 'search_web', args: { query: prompt } }] },
);

export const editorScript = byTurn(() => ({
  text: 'Lead with what the reader gains. Keep the sentences short, and end on a next step.',
  delayMs: 150,
}));

function plan(done: number): Reply {
  const todos = STEPS.map((content, at) => ({
    content,
    status: at < done ? 'completed' : at === done ? 'in_progress' : 'pending',
  }));
  return { toolCalls: [{ name: 'write_todos', args: { todos } }], delayMs: 5 };
}

function delegate({ prompt }: Turn): Reply {
  return {
    toolCalls: [
      { name: 'task', args: { subagent_type: 'researcher', description: `Find facts for: ${prompt}` } },
      { name: 'task', args: { subagent_type: 'editor', description: `Suggest a tone for: ${prompt}` } },
    ],
    delayMs: 10,
  };
}

function write({ prompt, system, results }: Turn): Reply {
  const findings = results.filter(({ name }) => name === 'task').map(({ text }) => `- ${text}`);
  const document = `${tagged(system, 'document')}\n\n${sectionFor(prompt, findings)}`.trimStart();
  // A long text streams faster, so that the answer does not grow slow with the document.
  return { toolCalls: [{ name: 'write_document', args: { document } }], delayMs: 6000 / document.length };
}

function sectionFor(prompt: string, findings: string[]): string {
  if (/\b(faq|questions)\b/i.test(prompt)) return FAQ;
  return /\b(launch|announcement)\b/i.test(prompt) ? ANNOUNCEMENT : `## ${prompt}\n\n${findings.join('\n')}`;
}
