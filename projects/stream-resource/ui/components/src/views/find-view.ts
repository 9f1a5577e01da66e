import { inject, type TemplateRef, type Type } from '@angular/core';
import { injectChatUi } from '../shared/chat-ui';
import { ChatScope, type ViewKind } from '../shared/scope';

export type CustomView = TemplateRef<unknown> | Type<unknown>;

export interface ViewFinder {
  /** A template of this name, or else a component. */
  named(name: string): CustomView | undefined;
  /** Likewise, or else the template without a name. */
  any(name: string): CustomView | undefined;
}

export function injectViews(kind: ViewKind): ViewFinder {
  const scope = inject(ChatScope, { optional: true });
  const byKind: Partial<Record<ViewKind, Record<string, Type<unknown>>>> = injectChatUi().config.components ?? {};
  // A Map, since the model picks the name and could pick `constructor`.
  const components = new Map(Object.entries(byKind[kind] ?? {}));
  const named = (name: string): CustomView | undefined =>
    scope?.templates().find((entry) => entry.kind === kind && entry.name() === name)?.template ?? components.get(name);
  return { named, any: (name) => named(name) ?? named('') };
}
