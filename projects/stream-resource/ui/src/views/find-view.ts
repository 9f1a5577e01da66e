import { inject, type TemplateRef, type Type } from '@angular/core';
import { injectChatUi } from '../shared/chat-ui';
import type { ChatComponents } from '../shared/config';
import { ChatScope } from '../shared/scope';

export type CustomView = TemplateRef<unknown> | Type<unknown>;

export interface ViewFinder {
  /** A template of this name, or else a component. */
  named(name: string): CustomView | undefined;
  /** Likewise, or else the template without a name. */
  any(name: string): CustomView | undefined;
}

export function injectViews(kind: keyof ChatComponents): ViewFinder {
  const scope = inject(ChatScope, { optional: true });
  // A Map, since the model picks the name and could pick `constructor`.
  const components = new Map(Object.entries(injectChatUi().config.components?.[kind] ?? {}));
  const named = (name: string): CustomView | undefined =>
    scope?.templates().find((entry) => entry.kind === kind && entry.name() === name)?.template ?? components.get(name);
  return { named, any: (name) => named(name) ?? named('') };
}
