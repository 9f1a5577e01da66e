import type { Reply } from './scripted-model.js';
import { byTurn, tagged, type Turn } from './turn.js';

const MARKDOWN = `## Signals in a nutshell

A **signal** holds a value and tells Angular when it changes:

\`\`\`ts
const count = signal(1);
const double = computed(() => count() * 2);
\`\`\`

| Function | Use it for |
| --- | --- |
| \`signal\` | State that you set |
| \`computed\` | State that follows from other state |
| \`effect\` | Work outside Angular |

Read more in [the Angular guide](https://angular.dev/guide/signals).`;

const FORMULA = String.raw`The roots of $ax^2 + bx + c$ are:

$$
x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}
$$

1. Work out \(b^2 - 4ac\).
2. If that is **negative**, there is no real root.

> This advice is worth $5, or even $6.`;

const UNSAFE = `None of this may run or load:

<script>document.title = 'unsafe'</script>

<img src="x" onerror="document.title = 'unsafe'">

[A script link](javascript:document.title='unsafe')

![A remote image](https://example.invalid/pixel.png)`;

const STORY = Array.from(
  { length: 20 },
  (_, day) =>
    `**Day ${day + 1}.** The keeper climbed the stairs, trimmed the wick and wrote down the wind. ` +
    `Far out, ship number ${day + 1} saw the light, turned away from the rocks and sailed on through the night, ` +
    'never knowing whom to thank.',
).join('\n\n');

/** The first pattern that matches the prompt picks the reply. */
const TOPICS: [RegExp, (turn: Turn) => Reply][] = [
  [
    /^remember\b/i,
    ({ prompt }) => ({ toolCalls: [{ name: 'remember', args: { fact: prompt.replace(/^\w+:?\s+(that\s+)?/i, '') } }] }),
  ],
  [
    /\b(remember|about me)\b/i,
    ({ system }) => ({ text: `Here is what I remember:\n\n${tagged(system, 'memories') || 'Nothing yet.'}` }),
  ],
  [/\bunsafe\b/i, () => ({ text: UNSAFE })],
  [
    /\b(fail|fails|flaky)\b/i,
    ({ take }) =>
      take === 1
        ? { text: 'Let me look that', error: 'The model is overloaded. Try again.' }
        : { text: 'It worked this time.' },
  ],
  [/\b(long|story)\b/i, () => ({ text: STORY })],
  [
    /\bbook\b/i,
    () => ({
      toolCalls: [
        { name: 'ask_user', args: { question: 'Which evening?', choices: ['Friday', 'Saturday', 'Sunday'] } },
        { name: 'ask_user', args: { question: 'Where to sit?', choices: ['Inside', 'On the terrace'] } },
      ],
    }),
  ],
  [/\b(chart|sales)\b/i, () => ({ toolCalls: [{ name: 'chart_sales', args: { title: 'Sales by quarter' } }] })],
  [/\b(math|formula)\b/i, () => ({ text: FORMULA })],
  [/\b(markdown|code|table)\b/i, () => ({ text: MARKDOWN })],
  [
    /\b(think|reason|reasoning)\b/i,
    () => ({
      reasoning: 'A bat and a ball cost $1.10, and the bat costs $1 more. So two balls cost $0.10, and one costs half.',
      text: 'The ball costs **5 cents**.',
    }),
  ],
  [
    /\be-?mail\b/i,
    ({ prompt }) => ({
      toolCalls: [
        {
          name: 'send_email',
          args: {
            to: /[\w.+-]+@[\w.-]*\w/.exec(prompt)?.[0] ?? 'team@example.com',
            subject: 'Lunch on Friday',
            body: 'Shall we meet at noon? I will book a table.',
          },
        },
      ],
    }),
  ],
  [/\bweather\b/i, ({ prompt }) => ({ toolCalls: [{ name: 'get_weather', args: { city: cityIn(prompt) } }] })],
  [
    /\b(trip|sub-?agents?)\b/i,
    ({ prompt }) => ({
      toolCalls: [
        { name: 'ask_travel_agent', args: { question: `How should I get around ${cityIn(prompt)}?` } },
        { name: 'ask_food_agent', args: { question: `What should I eat in ${cityIn(prompt)}?` } },
      ],
    }),
  ],
  [/\b(time ?zone|browser)\b/i, () => ({ toolCalls: [{ name: 'get_time_zone', args: {} }] })],
];

export const chatScript = byTurn((turn) => {
  const reply = turn.results.length > 0 ? reportResults(turn) : answerPrompt(turn);
  if (!reply.text) return reply;
  const take = turn.take > 1 && `Take ${turn.take}.`;
  // The one kind of instruction that a script can follow.
  const signOff = !reply.error && /End each answer with "(.+)"/.exec(tagged(turn.system, 'instructions'))?.[1];
  return { ...reply, text: [take, reply.text, signOff].filter(Boolean).join('\n\n') };
});

export const travelScript = byTurn(() => ({
  text: 'Stay near the centre and walk. For longer hops, a day pass on public transport beats any taxi.',
  delayMs: 90,
}));

export const foodScript = byTurn(() => ({
  text: 'Have lunch at the covered market, where the queue is longest, and book a small place for dinner.',
  delayMs: 120,
}));

function answerPrompt(turn: Turn): Reply {
  if (turn.files.length > 0) return { text: `I got ${turn.files.join(' and ')}.` };
  const topic = TOPICS.find(([pattern]) => pattern.test(turn.prompt));
  return topic ? topic[1](turn) : { text: `You said: ${turn.prompt}` };
}

function reportResults({ results }: Turn): Reply {
  const lines = results.map(({ name, status, text }) => {
    if (status === 'error') return `That did not go ahead: ${text}`;
    return name === 'get_time_zone' ? `Your browser says: ${text}` : text;
  });
  const isBooking = results.every(({ name, status }) => name === 'ask_user' && status !== 'error');
  return { text: isBooking ? `Your table is booked.\n\n- ${lines.join('\n- ')}` : lines.join('\n\n') };
}

function cityIn(prompt: string): string {
  return /\b(?:in|to) (\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*)/u.exec(prompt)?.[1] ?? 'Paris';
}
