import type { MathRenderer } from '../shared/config';
import type { ChatLabels } from '../shared/labels';
import type { TreeNode } from './tree';

/** All that decides how Markdown looks, beside its text. */
export interface RenderContext {
  readonly labels: ChatLabels;
  readonly imageOrigins: readonly string[];
  /** Both start to load their library at the first call, and give plain text or nothing until it is there. */
  readonly highlight: (code: string, language: string) => readonly TreeNode[];
  readonly math: (() => MathRenderer | undefined) | undefined;
}
