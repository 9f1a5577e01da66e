import type { Injector } from '@angular/core';
import { createLangGraphBackend } from '../langgraph/langgraph-backend';
import { toList } from '../protocol/json';
import type { Member, ThreadAddress } from '../thread/member';
import { watchCredentials } from './credentials';
import { createTransport, read } from './settings';
import type { Settings } from './tokens';

/** What a thread gets of a ref's options. */
export function createMember(
  injector: Injector,
  settings: Settings,
  { assistantId, messagesKey, userKey, apiUrl }: ThreadAddress & { apiUrl: string },
  listeners: Pick<Member, 'screen' | 'notify' | 'overhear'>,
): Member {
  const { throttle = 16, reconnect, channels, toolProgress } = settings;
  const { headers, credentials } = watchCredentials(settings, userKey);
  const streamMode = toList(settings.streamMode) as string[];
  const asksForLean = streamMode.includes('updates') && !streamMode.some((mode) => /^(values|messages)/.test(mode));
  const transport = createTransport(injector, { ...settings, headers }, apiUrl);
  const target = { assistantId, messagesKey, streamMode, toolProgress, isLean: asksForLean && !!channels };
  return {
    ...listeners,
    backend: 'ɵbackend' in transport ? transport.ɵbackend(target) : createLangGraphBackend(transport, target),
    credentials,
    asksForLean,
    channels,
    reconnect: { idleMs: 20_000, maxDelayMs: 10_000, giveUpMs: 300_000, ...reconnect },
    throttleMs: throttle || 0,
    multitaskStrategy: settings.multitaskStrategy ?? 'enqueue',
    closeToolCalls: !!settings.closeToolCalls,
    browserTools: settings.browserTools ?? {},
    defaults: () => ({
      config: read(settings.config),
      context: read(settings.context),
      threadMetadata: read(settings.threadMetadata),
    }),
  };
}
