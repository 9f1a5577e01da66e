import type { Writer } from 'stream-resource/internal';
import type { DraftSource } from './draft';

const ROOT: readonly string[] = /* @__PURE__ */ Object.freeze([]);

export function namespaceOf(path: string): readonly string[] {
  return path ? path.split('|') : ROOT;
}

/** The last step of a path. A bare number after it counts the subgraphs that one task has started. */
export function lastStep(path: string): { parent: string; name: string; taskId: string } {
  const [, parent = '', name = '', taskId = ''] = /^(?:(.*?)\|)??([^|:]*):?([^|]*)(?:\|\d+)?$/s.exec(path) ?? [];
  return { parent, name, taskId };
}

export function sourceOf(writer: Writer, runId: string | null, inTool: boolean): DraftSource {
  const { node, path, task, tags, fanOut, fromModel } = writer;
  const namespace = namespaceOf(path);
  const rootNode = namespace[0]?.split(':')[0] ?? node;
  // Nodes write in the order of their names, and then come the tasks that were fanned out, in their order.
  const rank = path || fanOut === undefined ? rootNode : `~${String(fanOut).padStart(6)}`;
  return {
    origin: { node, namespace, tags, runId },
    task,
    rootNode,
    rank,
    isFannedOut: fanOut !== undefined,
    inTool,
    fromModel,
  };
}
