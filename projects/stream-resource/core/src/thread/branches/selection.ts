/** Which branch is shown. An id is that of the branch's newest checkpoint. */
export type Selection =
  | { state: 'latest' }
  | { state: 'viewing'; id: string }
  /** A run is making an older branch the latest. */
  | { state: 'continuing'; id: string }
  /** A run starts at the checkpoint `at`. If it does not, the selection is `from` again. */
  | { state: 'forking'; at: string; from: Unforked };

type Unforked = Exclude<Selection, { state: 'forking' }>;

export type SelectionStep =
  | { type: 'select'; id: string | undefined }
  | { type: 'fork'; at: string }
  /** The run has stored its input, or the thread's head has moved. */
  | { type: 'moved' }
  /** The run wrote no checkpoint, as when a resume pauses again, so its branch is still an older one. */
  | { type: 'stayed' }
  /** The run is over, and its checkpoints are loaded. */
  | { type: 'settled' };

export const LATEST: Unforked = { state: 'latest' };

export function nextSelection(selection: Selection, step: SelectionStep): Selection {
  const under = unforked(selection);
  if (step.type === 'select') return step.id ? { state: 'viewing', id: step.id } : LATEST;
  if (step.type === 'fork') return { state: 'forking', at: step.at, from: under };
  if (step.type === 'settled') return under.state === 'viewing' ? under : LATEST;
  if (under.state === 'latest') return selection;
  const from: Unforked = { state: step.type === 'moved' ? 'continuing' : 'viewing', id: under.id };
  return selection.state === 'forking' ? { ...selection, from } : from;
}

/** For `branch()`. */
export function viewedIn(selection: Selection): string | undefined {
  const under = unforked(selection);
  return under.state === 'viewing' ? under.id : undefined;
}

/** The branch that is shown or continued, unless that is the latest. */
export function olderBranchIn(selection: Selection): string | undefined {
  const under = unforked(selection);
  return under.state === 'latest' ? undefined : under.id;
}

/** The newest checkpoint of what is shown, unless that is the thread's newest. */
export function tipOf(selection: Selection): string | undefined {
  return selection.state === 'forking' ? selection.at : olderBranchIn(selection);
}

function unforked(selection: Selection): Unforked {
  return selection.state === 'forking' ? selection.from : selection;
}
