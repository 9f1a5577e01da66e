import { APP_BASE_HREF, BrowserPlatformLocation, PlatformLocation } from '@angular/common';
import { ChangeDetectionStrategy, Component, DestroyRef, ErrorHandler, inject, input } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { provideRouter, Router, withHashLocation } from '@angular/router';
import { provideChatUi } from 'stream-resource/ui';
import { eventually } from '../support/eventually';
import { render } from './host';
import { hrefs, markdown, texts } from './markdown-host';

async function answered(content: string, template?: string, options?: Parameters<typeof render>[1]) {
  const page = await render(template, options);
  await page.open({ values: { messages: [{ type: 'ai', id: 'a', content }] } });
  return { ...page, message: (await page.chat.getMessages())[0] };
}

describe('a link within the app', () => {
  const routes = [
    { path: 'secret', canActivate: [() => false], children: [] },
    { path: '**', children: [] },
  ];
  const realHistory = { provide: PlatformLocation, useClass: BrowserPlatformLocation };

  /** Clicks, and says whether the browser would then load the page. */
  function loadsPage(link: Element, keys = {}) {
    let isLeft = false;
    const watch = (click: Event) => ((isLeft = !click.defaultPrevented), click.preventDefault());
    addEventListener('click', watch, { once: true });
    link.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, ...keys }));
    return isLeft;
  }

  async function withRouter(...providers) {
    const page = await answered('[Order](/orders/1002?tab=items#top) [Secret](/secret)', undefined, {
      providers: [realHistory, providers],
    });
    const router = TestBed.inject(Router);
    router.setUpLocationChangeListener();
    await router.navigateByUrl('/help');
    return { ...page, router };
  }

  afterEach(() => history.replaceState(null, '', '/'));

  it.each([
    ['a base', [provideRouter(routes), { provide: APP_BASE_HREF, useValue: '/shop/' }], '/shop'],
    ['hash locations', [provideRouter(routes, withHashLocation())], '#'],
  ])('goes through the router, with %s', async (_, providers, prefix) => {
    const { message, router } = await withRouter(providers);
    expect((await message.getLinks())[0]).toEqual({ text: 'Order', href: `${prefix}/orders/1002?tab=items#top` });
    await message.clickLink('Order');
    await eventually(() => expect(router.url).toBe('/orders/1002?tab=items#top'));
    history.back();
    await eventually(() => expect(router.url).toBe('/help'));
  });

  it('obeys a guard', async () => {
    const { all } = await withRouter(provideRouter(routes));
    expect(loadsPage((await all('sr-markdown a'))[1])).toBe(false);
    await eventually(() => expect(location.pathname).toBe('/help'));
  });

  it('leaves a click for a new tab to the browser', async () => {
    const { all } = await withRouter(provideRouter(routes));
    expect(loadsPage((await all('sr-markdown a'))[0], { ctrlKey: true })).toBe(true);
    expect(location.pathname).toBe('/help');
  });

  it('is an ordinary link in an app without a router', () => {
    TestBed.configureTestingModule({ providers: [realHistory, { provide: APP_BASE_HREF, useValue: '/' }] });
    const host = markdown()('[Order](/orders/1002) ![Pixel](/track.png)');
    expect(hrefs(host)).toEqual(['/orders/1002']);
    expect(host.querySelector('[target], img')).toBeNull();
    expect(loadsPage(host.querySelector('a'))).toBe(true);
  });
});

describe("an app's view of code", () => {
  const template = `<sr-chat [agent]="agent">
    <ng-template srCode="mermaid" let-code let-language="language"><b>{{ language }}: {{ fields.draw(code) }}</b></ng-template>
  </sr-chat>`;
  const fields = { draw: (code: string) => code.toUpperCase() };

  it('takes its language once the block is whole, and keeps its nodes from then on', async () => {
    const page = await render(template, { fields });
    const run = await page.start();
    await run.sendTokens('```js\nlet a\n```\n\n- In a list:\n  ```Mermaid\n  a --> b\n');
    expect(await page.texts('pre, b')).toEqual(['let a', 'a --> b']);
    await run.sendTokens('  ```\n');
    const [drawn] = await page.all('b');
    await run.sendTokens('\nDone.');
    await run.finish();
    expect(await page.texts('pre, b')).toEqual(['let a', 'mermaid: A --> B']);
    expect((await page.all('b'))[0]).toBe(drawn);
    expect(await (await page.chat.getMessages({ type: 'ai' }))[0].getCodeBlocks()).toEqual([
      { language: 'js', text: 'let a' },
      { language: 'mermaid', text: 'mermaid: A --> B' },
    ]);
  });

  it('shows the code if the view throws', async () => {
    const handleError = jest.fn();
    const page = await answered('```mermaid\na --> b\n```', template, {
      fields: { draw: () => JSON.parse('{') },
      providers: [{ provide: ErrorHandler, useValue: { handleError } }],
    });
    expect(await page.texts('pre')).toEqual(['a --> b']);
    expect(handleError).toHaveBeenCalledTimes(1);
  });

  it('may be a component, which is destroyed with its block', () => {
    const destroyed = [];
    @Component({ template: '{{ code() }}!', changeDetection: ChangeDetectionStrategy.OnPush })
    class Diagram {
      readonly code = input('');
      constructor() {
        inject(DestroyRef).onDestroy(() => destroyed.push(this.code()));
      }
    }
    TestBed.configureTestingModule({ providers: [provideChatUi({ components: { code: { dot: Diagram } } })] });
    const show = markdown();
    show('```dot\na\n```');
    expect(texts(show('```dot\nb\n```'), '.sr-code-view')).toEqual(['b!']);
    show('Text');
    show('```dot\nc\n```');
    TestBed.resetTestingModule();
    expect(destroyed).toEqual(['a', 'b', 'c']);
  });
});
