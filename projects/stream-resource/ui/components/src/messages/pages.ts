import { computed, type Signal } from '@angular/core';
import { type ConversationTurn, type Subgraph, type ToolCall, type UiMessage, uiMessages } from 'stream-resource';
import type { Agent } from '../shared/agent';
import { groupBy, haveSameItems } from '../shared/values';

export const TURNS_PER_PAGE = 10;
const NO_SUBGRAPHS: readonly Subgraph[] = [];

/** A turn with all that it shows. It gets these as inputs, so that it depends on no signal that a token changes. */
export interface TurnRow {
  readonly turn: ConversationTurn;
  readonly calls: readonly ToolCall[];
  readonly cards: readonly UiMessage[];
  readonly subgraphs: readonly Subgraph[];
}

export type PageOfTurns = readonly TurnRow[];

/** Rows and pages keep their identity until they change, so that Angular checks one page for a token. */
export function pagesOf(agent: Signal<Agent>, turns: Signal<ConversationTurn[]>): Signal<PageOfTurns[]> {
  const cards = uiMessages(agent);
  const extras = computed(() => ({
    calls: groupBy(agent().toolCalls(), ({ messageKey }) => messageKey),
    cards: groupBy(cards(), ({ messageKey }) => messageKey),
  }));
  const subAgents = computed(
    () =>
      agent()
        .subgraphs()
        .filter(({ toolCallId }) => toolCallId),
    { equal: haveSameItems },
  );
  let last = { rows: [] as TurnRow[], pages: [] as PageOfTurns[], extras: undefined as unknown };

  function rowOf(turn: ConversationTurn, old: TurnRow | undefined): TurnRow {
    const keys = [turn.key, ...turn.messages.map(({ key }) => key).filter((key) => key !== turn.key)];
    const calls = keys.flatMap((key) => extras().calls.get(key) ?? []);
    const cards = keys.flatMap((key) => extras().cards.get(key) ?? []);
    if (!old) return { turn, calls, cards, subgraphs: NO_SUBGRAPHS };
    const row = { ...old, turn, calls: keep(old.calls, calls), cards: keep(old.cards, cards) };
    return turn === old.turn && row.calls === old.calls && row.cards === old.cards ? old : row;
  }

  return computed(() => {
    const haveExtrasChanged = extras() !== last.extras;
    const rows = turns().map((turn, at) => {
      const old = last.rows[at];
      return old?.turn === turn && !haveExtrasChanged ? old : rowOf(turn, old);
    });
    const pages = paginate(withSubAgents(rows, subAgents()), last.pages);
    last = { rows, pages, extras: extras() };
    return pages;
  });
}

/** Sub-agents belong to the latest turn that has calls. An earlier one may have used the same ids. */
function withSubAgents(rows: TurnRow[], subgraphs: readonly Subgraph[]): TurnRow[] {
  const at = subgraphs.length ? rows.findLastIndex(({ calls }) => calls.length) : -1;
  return at < 0 ? rows : rows.map((row, index) => (index === at ? { ...row, subgraphs } : row));
}

function paginate(rows: TurnRow[], before: PageOfTurns[]): PageOfTurns[] {
  return Array.from({ length: Math.ceil(rows.length / TURNS_PER_PAGE) }, (_, at) =>
    keep(before[at] ?? [], rows.slice(at * TURNS_PER_PAGE, (at + 1) * TURNS_PER_PAGE)),
  );
}

function keep<Item>(old: readonly Item[], fresh: readonly Item[]): readonly Item[] {
  return haveSameItems(old, fresh) ? old : fresh;
}
