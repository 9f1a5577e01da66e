import { PLATFORM_ID, TransferState } from '@angular/core';
import { provideStreamResource, type StreamTransport, withTransferState } from 'stream-resource';
import { human } from '../folds/script';
import { eventually } from '../support/eventually';
import { page } from '../support/page';

afterEach(() => jest.useRealTimers());

it('starts from the rendered thread on the first visit only', async () => {
  const getState = async () => ({ values: { messages: [human('h1', 'Rendered')] } });
  const transport = { stream: jest.fn(), getState } as unknown as StreamTransport;
  const providers = [
    provideStreamResource({}, withTransferState()),
    { provide: TransferState, useValue: new TransferState() },
  ];
  const options = { assistantId: 'agent', threadId: 't', transport };
  const rendered = page([...providers, { provide: PLATFORM_ID, useValue: 'server' }]).open(options);
  await eventually(() => !rendered.isLoading());

  const browser = page(providers);
  const first = browser.open(options);
  expect([first.messages().map(({ text }) => text), first.isThreadLoading()]).toEqual([['Rendered'], false]);
  jest.useFakeTimers();
  browser.leave(first);
  // The thread outlives its last ref by a second.
  jest.runAllTimers();
  const later = browser.open(options);
  expect([later.messages(), later.isThreadLoading()]).toEqual([[], true]);
});
