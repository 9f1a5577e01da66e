import { asString, toList, type Values } from '../protocol/json';
import type { Source } from './draft';

/** Splits `messages|child:1` into its mode and the path of its subgraph, which is `''` for the root graph. */
export function splitEventName(event: string): [mode: string, path: string] {
  const bar = event.indexOf('|');
  return bar < 0 ? [event, ''] : [event.slice(0, bar), event.slice(bar + 1)];
}

export function namespaceOf(path: string): string[] {
  return path ? path.split('|') : [];
}

/** The last step of a path. A bare number after it counts the subgraphs that one task has started. */
export function lastStep(path: string): { parent: string; name: string; taskId: string } {
  const [, parent = '', name = '', taskId = ''] = /^(?:(.*?)\|)??([^|:]*):?([^|]*)(?:\|\d+)?$/s.exec(path) ?? [];
  return { parent, name, taskId };
}

export function sourceOf(metadata: Values, path: string, runId: string | null, inTool: boolean): Source {
  const node = asString(metadata['langgraph_node']) ?? '';
  const namespace = namespaceOf(path);
  const rootNode = namespace[0]?.split(':')[0] ?? node;
  const sendIndex = path ? undefined : toList(metadata['langgraph_path'])[1];
  return {
    origin: { node, namespace, tags: toList(metadata['tags']) as string[], runId },
    task: asString(metadata['langgraph_checkpoint_ns']) ?? (path ? `${path}|${node}` : node),
    rootNode,
    // Nodes write in the order of their names, and then come the tasks of `Send`, in the order of sending.
    rank: typeof sendIndex === 'number' ? `~${String(sendIndex).padStart(6)}` : rootNode,
    inTool,
    fromModel: !!(metadata['ls_model_type'] ?? metadata['ls_provider']),
  };
}
