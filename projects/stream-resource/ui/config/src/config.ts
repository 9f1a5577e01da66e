import type { Signal, Type } from '@angular/core';
import type { ChatLabels } from 'stream-resource/ui/labels';

/** Highlighted code in the shape of hast, as lowlight and refractor give it. Only text and class names are used. */
export interface CodeNode {
  type?: string;
  value?: string;
  properties?: Record<string, unknown>;
  children?: readonly CodeNode[];
}

/** It may throw on a language that it lacks: the code then stays plain. */
export type Highlighter = (code: string, language: string) => readonly CodeNode[];

/** Draws a formula into `element`. If it throws, the TeX shows as text. */
export type MathRenderer = (tex: string, element: HTMLElement, display: boolean) => void;

/** Components by name. Each gets those of its values that it declares as inputs. */
export interface ChatComponents {
  /** By the tool's name. Input: `call`. */
  tools?: Record<string, Type<unknown>>;
  /** By the UI message's name. Inputs: its props. */
  ui?: Record<string, Type<unknown>>;
  /** By the `type` or `name` in the interrupt's value. Inputs: `interrupt` and `answer`. */
  interrupts?: Record<string, Type<unknown>>;
  /** The form for one action of an approval, by the tool's name. Inputs: `action` and `decide`. */
  approvals?: Record<string, Type<unknown>>;
  /** A code block, by its language. Inputs: `code` and `language`. */
  code?: Record<string, Type<unknown>>;
}

export type ChatIconName =
  | 'agent'
  | 'alert'
  | 'chat'
  | 'check'
  | 'close'
  | 'compose'
  | 'copy'
  | 'down'
  | 'edit'
  | 'expand'
  | 'file'
  | 'history'
  | 'next'
  | 'plus'
  | 'previous'
  | 'redo'
  | 'stop'
  | 'thumb'
  | 'tool'
  | 'trash'
  | 'up';

/** Options of `provideChatUi()`. */
export interface ChatUiConfig {
  /** Replaces any of the English strings. A Signal lets the language change while the app runs. */
  labels?: Partial<ChatLabels> | Signal<Partial<ChatLabels>>;
  components?: ChatComponents;
  /** Components that replace the kit's icons. One that has an input `name` gets the icon's, and so can serve several. */
  icons?: Partial<Record<ChatIconName, Type<unknown>>>;
  /** Loads a highlighter. Called in the browser, when the first code block with a language shows. */
  highlight?: () => Promise<Highlighter>;
  /** Loads a math renderer. Called in the browser, when the first formula shows. Without it, `$` is plain text. */
  math?: () => Promise<MathRenderer>;
  /** The origins from which images may load, such as `https://cdn.example.com`. Any other shows as a link. */
  imageOrigins?: readonly string[];
}
