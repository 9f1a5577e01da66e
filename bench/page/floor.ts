// The least that any chat must do: parse each event, append its plain text, and follow the scroll. It has no Angular.
import { createParser } from 'eventsource-parser';
import { followEnd } from './follow-end';

const root = document.querySelector('app-root')!;
const list = root.appendChild(document.createElement('main')).appendChild(document.createElement('div'));
const box = root.appendChild(document.createElement('textarea'));
let threadId = '';

function add(parent: Element, className = '', text = ''): Element {
  return parent.appendChild(Object.assign(document.createElement('div'), { className, textContent: text }));
}

async function openThread(id: string): Promise<void> {
  threadId = id;
  const { values } = await (await fetch(`/threads/${id}/state`)).json();
  for (const { type, content } of values.messages) add(list, type === 'ai' ? 'plain answer' : 'plain', content);
}

async function send(content: string): Promise<void> {
  add(list, 'plain', content);
  const answer = add(list, 'plain answer');
  // A block for each line, so that a token lays out one line and not the whole answer.
  let line = add(answer);
  const parser = createParser({
    onEvent({ event, data }) {
      const parsed = JSON.parse(data);
      if (event !== 'messages') return;
      for (const piece of parsed[0].content.split(/(?<=\n)/)) {
        line.textContent += piece;
        if (piece.endsWith('\n')) line = add(answer);
      }
    },
  });
  const body = JSON.stringify({ input: { messages: [{ type: 'human', content, id: crypto.randomUUID() }] } });
  const reader = (await fetch(`/threads/${threadId}/runs/stream`, { method: 'POST', body })).body!.getReader();
  const decoder = new TextDecoder();
  for (let bytes; (bytes = (await reader.read()).value);) parser.feed(decoder.decode(bytes, { stream: true }));
}

box.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter') return;
  event.preventDefault();
  void send(box.value);
  box.value = '';
});
followEnd();
Object.assign(window, { openThread });
