import type { StreamResourceRef } from 'stream-resource';
import { eventually } from '../support/eventually';
import { type AgentProxy, ROUTES } from '../support/proxy';
import { answer, gate, running, say, sized, statuses, tab, texts } from './harness';

/** Stops while the send that replaces a run is still looking for it. */
async function stopBeforeItIsSent(proxy: AgentProxy, ref: StreamResourceRef) {
  const lookup = gate();
  const before = proxy.requests(ROUTES.listRuns).length;
  proxy.on(ROUTES.listRuns, { wait: lookup.wait });
  await eventually(() => proxy.requests(ROUTES.listRuns).length > before);
  await ref.stop();
  lookup.open();
}

describe('a run that the page has left', () => {
  it('is cancelled after a refresh, though the send that was to replace it is stopped', async () => {
    const { proxy, ref: first, page } = await running();
    const threadId = first.threadId();
    page.close();
    const restore = gate();
    proxy.on(ROUTES.getState, { wait: restore.wait });
    const { ref } = tab(proxy, { threadId });
    void ref.submit(say('again'), { multitaskStrategy: 'interrupt' });
    await eventually(() => proxy.requests(ROUTES.getState).length > 0);
    await Promise.all([stopBeforeItIsSent(proxy, ref), restore.open()]);
    expect(await statuses(threadId)).toEqual(['interrupted']);
  });

  it('is cancelled after disconnect(), though the send that was to replace it is stopped', async () => {
    const { proxy, ref } = await running();
    ref.disconnect();
    void ref.submit(say('again'), { multitaskStrategy: 'interrupt' });
    await stopBeforeItIsSent(proxy, ref);
    expect(await statuses(ref.threadId())).toEqual(['interrupted']);
  });

  it('takes its partial answer along when it is joined again and rolled back', async () => {
    const { ref } = await running();
    ref.disconnect();
    const left = answer(ref);
    void ref.reload();
    await eventually(() => answer(ref).length > left.length);
    await ref.submit(say('again'), { multitaskStrategy: 'rollback', ...sized(2) });
    expect(texts(ref)).toEqual(['again', 'w0 w1']);
  });
});
