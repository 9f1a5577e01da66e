import { InjectionToken, type Provider } from '@angular/core';
import type { ChatUiConfig } from './config';

/** Each injector that provides it has an object of its own, by which the components keep what they make of it. */
export const ɵCHAT_UI_CONFIG = /* @__PURE__ */ new InjectionToken<ChatUiConfig>('chat ui', { factory: () => ({}) });

/**
 * Configures the chat components, for an app, a route or a component. The nearest call holds alone.
 *
 * @param config A function runs in an injection context.
 */
export function provideChatUi(config: ChatUiConfig | (() => ChatUiConfig)): Provider {
  return { provide: ɵCHAT_UI_CONFIG, useFactory: () => ({ ...(typeof config === 'function' ? config() : config) }) };
}
