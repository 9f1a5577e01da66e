import { TestbedHarnessEnvironment } from '@angular/cdk/testing/testbed';
import { ChangeDetectionStrategy, Component, signal } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { streamResource } from 'stream-resource';
import { provideStreamResourceTesting, StreamResourceTestingController } from 'stream-resource/testing';
import { threadsResource } from 'stream-resource/threads';
import * as ui from 'stream-resource/ui';
import { ChatHarness } from 'stream-resource/ui/testing';

/** Renders a template with `agent`, `list` and `fields` in scope. With an `apiUrl` in `options` it talks to that server. */
export async function render(
  template = '<sr-chat [agent]="agent" />',
  { providers = [], fields = {}, options = {} } = {},
) {
  const isReal = 'apiUrl' in options || 'transport' in options;
  const user = signal<string | null>('ada');

  @Component({
    template: '',
    imports: [
      ui.ApprovalTemplate,
      ui.Chat,
      ui.ChatAnnouncer,
      ui.ChatMessages,
      ui.ChatNotices,
      ui.CodeTemplate,
      ui.Composer,
      ui.ComposerActionsTemplate,
      ui.Copilot,
      ui.ErrorWords,
      ui.FollowScroll,
      ui.InterruptTemplate,
      ui.Markdown,
      ui.MessageActionsTemplate,
      ui.MessageEditor,
      ui.MessageEditorBox,
      ui.MessageEditorButton,
      ui.MessageTemplate,
      ui.PendingInterrupts,
      ui.ThreadList,
      ui.ToolTemplate,
      ui.UiTemplate,
    ],
    changeDetection: ChangeDetectionStrategy.OnPush,
  })
  class Host {
    readonly agent = streamResource({ assistantId: 'chat', userKey: user, ...options });
    readonly list = threadsResource({ assistantId: 'chat', pageSize: 3, userKey: user, ...options });
    readonly fields = fields;
  }

  TestBed.configureTestingModule({ providers: [isReal ? [] : provideStreamResourceTesting(), providers] });
  TestBed.overrideComponent(Host, { set: { template } });
  const server = isReal ? undefined : TestBed.inject(StreamResourceTestingController);
  const fixture = TestBed.createComponent(Host);
  const loader = TestbedHarnessEnvironment.loader(fixture);
  const chat = await loader.getHarnessOrNull(ChatHarness);

  async function all(selector: string): Promise<HTMLElement[]> {
    await server?.settle();
    await fixture.whenStable();
    return [...fixture.nativeElement.querySelectorAll(selector)];
  }

  return {
    ...fixture.componentInstance,
    user,
    server,
    fixture,
    loader,
    chat,
    all,
    texts: async (selector: string) =>
      (await all(selector)).map(({ textContent }) => textContent.replace(/\s+/g, ' ').trim()),
    async start(text = 'Hello') {
      await chat.send(text);
      return server.expectRun();
    },
    async open(seed: Parameters<typeof server.seedThread>[0]) {
      const id = server.seedThread({ assistantId: 'chat', ...seed });
      fixture.componentInstance.agent.switchThread(id);
      await server.settle();
      return id;
    },
  };
}
