import { TestbedHarnessEnvironment } from '@angular/cdk/testing/testbed';
import { TestBed } from '@angular/core/testing';
import { streamResource } from 'stream-resource';
import { Chat } from 'stream-resource/ui';
import { ChatHarness } from 'stream-resource/ui/testing';
import { agentUrl } from '../support/server';

/** `<sr-chat>` with a ref on the real server. */
export async function chatOnServer(assistantId: string, options = {}) {
  const agent = TestBed.runInInjectionContext(() => streamResource({ apiUrl: agentUrl(), assistantId, ...options }));
  const fixture = TestBed.createComponent(Chat);
  fixture.componentRef.setInput('agent', agent);
  const chat = await TestbedHarnessEnvironment.harnessForFixture(fixture, ChatHarness);
  return { agent, chat, composer: await chat.getComposer(), element: fixture.nativeElement as HTMLElement };
}
