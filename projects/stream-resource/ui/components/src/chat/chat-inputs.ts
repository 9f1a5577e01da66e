import { Directive, inject, input } from '@angular/core';
import { outputFromObservable } from '@angular/core/rxjs-interop';
import type { MessageInput } from 'stream-resource';
import type { ChatUpload } from '../composer/draft';
import { DEFAULT_ACCEPT, DEFAULT_MAX_FILE_BYTES, DEFAULT_MAX_TEXT_BYTES } from '../composer/files';
import { untypedRef } from '../shared/agent';
import { ChatScope } from '../shared/scope';

/** A prompt that the chat offers, which a click sends. */
export type ChatSuggestion = string | { prompt: string; description?: string };

/** The inputs and outputs of `<sr-chat>`, which `<sr-copilot>` has too. */
@Directive()
export abstract class ChatInputs {
  /** What `streamResource()` returned. */
  readonly agent = input.required({ transform: untypedRef });
  /** Prompts for an empty chat. */
  readonly suggestions = input<readonly ChatSuggestion[]>([]);
  /** Next questions, which show under the last answer once it is finished. */
  readonly followUps = input<readonly ChatSuggestion[] | null | undefined>();
  /** Without it, files go inline in the message. */
  readonly upload = input<ChatUpload>();
  /** As on a file input. `''` turns attachments off. Default: PNG, JPEG, GIF, WebP, PDF and text files. */
  readonly accept = input(DEFAULT_ACCEPT);
  /** Default: 5 MB. */
  readonly maxFileBytes = input(DEFAULT_MAX_FILE_BYTES);
  /** For a text file that goes inline. Default: 200 kB. */
  readonly maxTextBytes = input(DEFAULT_MAX_TEXT_BYTES);
  /** Makes a run's input of the user's message. Default: `{ messages: [message] }`. */
  readonly toInput = input<(message: MessageInput) => object>();
  /** The user rated an answer. The buttons show only where this is listened to. */
  readonly feedback = outputFromObservable(inject(ChatScope).feedback);
}
