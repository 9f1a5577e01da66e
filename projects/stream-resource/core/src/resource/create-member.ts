import type { Injector } from '@angular/core';
import { type HeaderValues, read, redact, SESSIONS, type Settings, toList } from 'stream-resource/internal';
import { createTransport, headerEntries, serverOf } from 'stream-resource/internal/client';
import { BROWSER_STORAGE } from 'stream-resource/internal/storage';
import { createLangGraphBackend } from '../langgraph/langgraph-backend';
import type { Member, ThreadAddress } from '../thread/member';

/** The options that name a thread, as they stand. */
export interface Naming {
  assistantId: string;
  apiUrl: string;
  userKey: string | null;
  threadId: string | null;
}

/** Keeps what the browser stores for one server and assistant apart from another's. */
export function scopeOf({ storageName }: Settings, { apiUrl, assistantId }: Naming): string {
  return storageName ?? `${apiUrl} ${assistantId}`;
}

/** What a thread gets of a ref's options. */
export function createMember(
  injector: Injector,
  settings: Settings,
  naming: Naming,
  own: Pick<Member, 'ref' | 'page' | 'sharedKeys' | 'screen' | 'notify' | 'overhear' | 'reopen'>,
): Member {
  const { throttle = 16, reconnect, channels, toolProgress, headers: given } = settings;
  const address = addressOf(injector, settings, naming);
  const { assistantId, messagesKey } = address;
  let latest: HeaderValues = typeof given === 'function' ? {} : (given ?? {});
  const headers =
    typeof given === 'function' ? async (): Promise<HeaderValues> => (latest = (await given()) ?? {}) : given;
  const streamMode = toList(settings.streamMode) as string[];
  const asksForLean = streamMode.includes('updates') && !streamMode.some((mode) => /^(values|messages)/.test(mode));
  const transport = createTransport(injector, { ...settings, headers }, naming.apiUrl);
  const target = { assistantId, messagesKey, streamMode, toolProgress, isLean: asksForLean && !!channels };
  return {
    ...own,
    address,
    backend: 'ɵbackend' in transport ? transport.ɵbackend(target) : createLangGraphBackend(transport, target),
    redact: (text) =>
      redact(
        text,
        headerEntries(latest).map(([, value]) => `${value}`),
      ),
    asksForLean,
    channels,
    reconnect: { idleMs: 20_000, maxDelayMs: 10_000, giveUpMs: 300_000, ...reconnect },
    throttleMs: throttle || 0,
    multitaskStrategy: settings.multitaskStrategy ?? 'enqueue',
    // A protocol knows which of its calls the server wants closed, and does that itself.
    closeToolCalls: settings.closeToolCalls ?? !('ɵbackend' in transport),
    browserTools: settings.browserTools ?? {},
    defaults: () => ({
      config: read(settings.config),
      context: read(settings.context),
      threadMetadata: read(settings.threadMetadata),
    }),
  };
}

function addressOf(injector: Injector, settings: Settings, naming: Naming): ThreadAddress {
  const { assistantId, apiUrl, userKey, threadId } = naming;
  const storage = injector.get(BROWSER_STORAGE);
  const scope = scopeOf(settings, naming);
  return {
    server: serverOf(settings, apiUrl),
    scope,
    assistantId,
    messagesKey: settings.messagesKey ?? 'messages',
    // Without an assistant, nothing that a thread may be waiting for could be sent.
    threadId: assistantId ? threadId : null,
    userKey,
    isSignedIn: injector.get(SESSIONS).watch(settings),
    records: storage.recordsOf(settings, 'outbox', scope),
    isHeldBy: (tab) => storage.isOpenIn(tab, userKey),
    startedCalls: storage.sharedRecords(settings, 'calls'),
  };
}
