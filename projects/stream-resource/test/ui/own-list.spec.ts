// What a team keeps when it builds its own list.
import { render } from './host';

const TEMPLATE = `
  <div srFollow #scroll="srFollow" class="scroller">
    <ul>
      @for (message of agent.messages(); track message.key) {
        <li [srEdit]="message" [agent]="agent" #editor="srEdit">
          @if (editor.isOpen()) {
            <textarea srEditBox></textarea>
          } @else {
            <span>{{ message.text }}</span><button srEditButton>Edit</button>
          }
        </li>
      }
    </ul>
    <sr-interrupts [agent]="agent" />
  </div>
  <button class="jump" [hidden]="scroll.isFollowing()" (click)="scroll.follow()">Jump</button>
  <sr-announcer [agent]="agent" />`;

const press = (element: HTMLElement, key: string) => element.dispatchEvent(new KeyboardEvent('keydown', { key }));

async function renderList() {
  const page = await render(TEMPLATE);
  void page.agent.submit({ messages: [{ role: 'user', content: 'One' }] });
  return { ...page, run: await page.server.expectRun() };
}

it('edits in place, and hands the focus to the box and back', async () => {
  const { run, all, server } = await renderList();
  expect((await all('li button'))[0]).toMatchObject({ disabled: true });
  await run.finish();
  (await all('li button'))[0].click();
  expect((await all('textarea'))[0]).toBe(document.activeElement);
  press((await all('textarea'))[0], 'Escape');
  expect((await all('li button'))[0]).toBe(document.activeElement);

  (await all('li button'))[0].click();
  const [box] = await all('textarea');
  expect(box).toMatchObject({ value: 'One' });
  Object.assign(box, { value: 'Two' }).dispatchEvent(new Event('input'));
  press(box, 'Enter');
  expect((await server.expectRun()).input).toMatchObject({ messages: [{ content: 'Two' }] });
});

it('announces the finished answer', async () => {
  const { run, texts } = await renderList();
  await run.sendTokens('**Yes**');
  expect(await texts('[role=status]')).toEqual(['']);
  await run.finish();
  expect(await texts('[role=status]')).toEqual(['Yes']);
});

it('answers an interrupt in the form of the kit', async () => {
  const { run, all, server } = await renderList();
  await run.interrupt({ question: 'Which?', choices: ['A', 'B'] });
  (await all('sr-questions input'))[1].click();
  (await all('[data-action=confirm]'))[0].click();
  expect(Object.values((await server.expectRun()).body.command.resume)).toEqual(['B']);
});

it('stops following when the reader scrolls up, until they jump back', async () => {
  const { all } = await renderList();
  const [scroller, jump] = await all('.scroller, .jump');
  Object.defineProperty(scroller, 'scrollHeight', { value: 1000 });
  for (const scrollTop of [1000, 500]) Object.assign(scroller, { scrollTop }).dispatchEvent(new Event('scroll'));
  expect(await all('.jump[hidden]')).toEqual([]);
  jump.click();
  expect(await all('.jump[hidden]')).toEqual([jump]);
  expect(scroller.scrollTop).toBe(1000);
});
