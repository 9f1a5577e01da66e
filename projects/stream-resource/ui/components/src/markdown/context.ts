import type { MathRenderer } from 'stream-resource/ui/config';
import type { ChatLabels } from 'stream-resource/ui/labels';
import type { Citation } from '../citations/citations';
import type { ParseState } from './parse';
import type { TreeElement, TreeNode } from './tree';

/** All that decides how Markdown looks, beside its text. */
export interface RenderContext {
  readonly labels: ChatLabels;
  readonly imageOrigins: readonly string[];
  /** Both start to load their library at the first call, and give plain text or nothing until it is there. */
  readonly highlight: (code: string, language: string) => readonly TreeNode[];
  readonly math: (() => MathRenderer | undefined) | undefined;
  /** What makes the app's own view of code in this language, if it has one. */
  readonly codeView?: (language: string) => ((code: string) => TreeElement) | undefined;
  /** The `href` for a path within the app, which depends on its base and on its location strategy. */
  readonly hrefOf?: (path: string) => string;
  readonly citations?: readonly Citation[];
}

/** The context while one piece of text is rendered. */
export interface Pass extends RenderContext {
  readonly state: ParseState;
}
