// What LangGraph's Python library needs of a run that starts from an older checkpoint.
import type { RunBody, RunSpec, Snapshot } from 'stream-resource/internal';

/** LangChain's Python server and Aegra repeat the checkpoint's id at the top, and the JS server does not. */
export function isFromPython(snapshot: Snapshot | undefined): boolean {
  return !!snapshot && 'checkpoint_id' in snapshot.state;
}

export function withPythonFork(body: RunBody, { beforeTurn, head, checkpointId, command }: RunSpec): RunBody {
  // With no input, 1.1.3 writes no checkpoint until a step ends. A question in that step would be on no branch, and
  // would take the answer that it had on the old one. An empty input starts the turn anew.
  if (isFromPython(beforeTurn)) return { ...body, input: {} };
  if (!checkpointId || !command?.answers || head?.checkpointId !== checkpointId || !isFromPython(head)) return body;
  // A paused subgraph starts over unless its own checkpoint is named. That forgets a node's earlier answers, so it is
  // left to start over where a node is at its second question.
  const paused = subgraphsOf(head);
  if (!paused.length || paused.some(({ tasks }) => tasks?.some((task) => task.asksAgain && task.interrupts.length))) {
    return body;
  }
  const checkpoint_map = Object.assign({}, ...paused.map(({ state }) => state.checkpoint?.checkpoint_map));
  return { ...body, checkpoint: { ...body.checkpoint, checkpoint_map } };
}

function subgraphsOf({ tasks = [] }: Snapshot): Snapshot[] {
  return tasks.flatMap(({ subgraph }) => (subgraph ? [subgraph, ...subgraphsOf(subgraph)] : []));
}
