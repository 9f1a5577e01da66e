import { inject, type Provider, signal, type TemplateRef } from '@angular/core';
import { Subject } from 'rxjs';
import type { BaseMessage } from 'stream-resource';
import type { ChatComponents } from 'stream-resource/ui/config';

/** A user's rating of an answer. */
export interface ChatFeedback {
  rating: 'up' | 'down';
  /** The run that gave the answer, as LangSmith's feedback takes it. `undefined` where the server does not tell. */
  runId: string | undefined;
  threadId: string | null;
  message: BaseMessage;
}

/** The places at which an app can show a template or a component of its own. */
export type ViewKind = keyof ChatComponents | 'message' | 'messageActions' | 'composerActions';

export interface NamedTemplate {
  readonly kind: ViewKind;
  /** `''` stands for every name. */
  readonly name: () => string;
  readonly template: TemplateRef<unknown>;
}

/** What the parts of one chat share, however deep they lie. */
export class ChatScope {
  readonly templates = signal<readonly NamedTemplate[]>([]);
  readonly feedback = new Subject<ChatFeedback>();
  /** A control that goes away was used, so the focus needs a new home. */
  readonly acted = new Subject<void>();
}

/** The outermost part makes the scope. */
export const CHAT_SCOPE: Provider = {
  provide: ChatScope,
  useFactory: () => inject(ChatScope, { skipSelf: true, optional: true }) ?? new ChatScope(),
};
