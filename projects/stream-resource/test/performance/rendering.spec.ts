import { ChangeDetectionStrategy, Component, computed, input } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { type BaseMessage, type StreamEvent, streamResource, type StreamTransport } from 'stream-resource';
import { eventually } from '../support/eventually';
import { page } from '../support/page';

const stored = Array.from({ length: 1000 }, (_, at) => ({
  type: at % 2 ? 'ai' : 'human',
  id: `m${at}`,
  content: `Message ${at}`,
  additional_kwargs: {},
}));
const metadata = { langgraph_node: 'agent', langgraph_checkpoint_ns: 'agent:1' };
const token = (content: string) => ({ event: 'messages', data: [{ type: 'ai', id: 'answer', content }, metadata] });
// Parsed anew, as each snapshot is.
const snapshot = (values: object) => ({ event: 'values', data: JSON.parse(JSON.stringify(values)) });

/** A run whose events the test hands over one at a time. */
function liveRun() {
  let deliver: ((event: StreamEvent) => void) | undefined;
  const transport: StreamTransport = {
    async *stream() {
      for (;;) yield await new Promise<StreamEvent>((resolve) => (deliver = resolve));
    },
  };
  async function send(event: StreamEvent) {
    const take = await eventually(() => deliver ?? false);
    deliver = undefined;
    take(event);
    await eventually(() => !!deliver);
  }
  return { transport, send };
}

it('checks only the row that is streaming, among a thousand', async () => {
  const { transport, send } = liveRun();
  const checked: (string | undefined)[] = [];

  @Component({ selector: 'app-row', changeDetection: ChangeDetectionStrategy.OnPush, template: '{{ text() }}' })
  class Row {
    readonly message = input.required<BaseMessage>();
    text() {
      checked.push(this.message().id);
      return this.message().text;
    }
  }

  @Component({
    imports: [Row],
    changeDetection: ChangeDetectionStrategy.OnPush,
    template: '@for (message of agent.messages(); track message.key) { <app-row [message]="message" /> }',
  })
  class Chat {
    readonly agent = streamResource({ assistantId: 'agent', transport, throttle: false });
  }

  const fixture = TestBed.createComponent(Chat);
  void fixture.componentInstance.agent.submit({});
  await send(snapshot({ messages: stored }));
  await fixture.whenStable();
  expect(new Set(checked).size).toBe(1000);

  checked.length = 0;
  for (const word of ['one ', 'two ', 'three']) {
    await send(token(word));
    await fixture.whenStable();
  }
  await send(snapshot({ messages: [...stored, { type: 'ai', id: 'answer', content: 'one two three' }] }));
  await fixture.whenStable();
  expect(fixture.nativeElement.lastElementChild.textContent).toBe('one two three');
  expect(new Set(checked)).toEqual(new Set(['answer']));
});

it('keeps the identity of what a token or a snapshot leaves unchanged', async () => {
  const { transport, send } = liveRun();
  const agent = page().open<{ messages: BaseMessage[]; plan: object[]; step: number }>({
    assistantId: 'agent',
    transport,
    throttle: false,
  });
  const plan = computed(() => agent.value().plan);
  const derive = jest.fn(() => plan().length);
  const derived = computed(derive);
  void agent.submit({});
  await send(snapshot({ messages: stored, plan: [{ task: 'a' }], step: 1 }));
  const before = { messages: agent.messages(), task: plan()[0], toolCalls: agent.toolCalls(), length: derived() };

  await send(snapshot({ messages: stored, plan: [{ task: 'a' }], step: 2 }));
  expect(agent.messages()).toBe(before.messages);
  await send(token('one '));
  await send(token('two'));
  expect(agent.value().messages.at(-1)?.text).toBe('one two');
  expect(agent.toolCalls()).toBe(before.toolCalls);
  expect(derived()).toBe(1);
  expect(derive).toHaveBeenCalledTimes(1);

  await send(snapshot({ messages: stored.slice(2), plan: [{ task: 'a' }, { task: 'b' }], step: 3 }));
  expect(agent.messages().filter((message, at) => message !== before.messages[at + 2])).toEqual([]);
  expect(plan()[0]).toBe(before.task);
  expect(derived()).toBe(2);
});

it('publishes the first token at once and the rest once per throttle', async () => {
  const { transport, send } = liveRun();
  const agent = page().open({ assistantId: 'agent', transport, throttle: 60_000 });
  void agent.submit({});
  await send(snapshot({ messages: [] }));
  await send(token('one '));
  await send(token('two'));
  expect(agent.messages().map(({ text }) => text)).toEqual(['one ']);
  void agent.stop();
  expect(agent.messages().map(({ text }) => text)).toEqual(['one two']);
});
