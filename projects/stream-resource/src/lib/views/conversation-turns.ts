import { computed, type Signal } from '@angular/core';
import { type ConversationTurn, extendTurns } from './turns';
import { type AnyStreamResourceRef, haveSameItems, type Ref, settledMessages, viewOf } from './view';

/**
 * The conversation, grouped by question, with each answer's run and its tokens. A turn keeps its identity until it
 * changes.
 *
 * ```ts
 * readonly turns = conversationTurns(this.agent);
 * ```
 *
 * @param agent A ref, or a Signal of one, such as a required `input()`.
 */
export function conversationTurns(
  agent: AnyStreamResourceRef | Signal<AnyStreamResourceRef>,
): Signal<ConversationTurn[]> {
  return viewOf(agent, createView);
}

function createView(ref: Ref): Signal<ConversationTurn[]> {
  const settled = settledMessages(ref);
  let shown: ConversationTurn[] = [];
  const settledTurns = computed(() => {
    const before = new Map(shown.map((turn) => [turn.key, turn]));
    return extendTurns([], settled()).map((turn) => shareTurn(before.get(turn.key), turn));
  });
  return computed(
    () => {
      const done = settledTurns();
      const turns = extendTurns(done, ref.messages().slice(settled().length));
      for (let at = Math.max(done.length - 1, 0); turns !== done && at < turns.length; at++) {
        turns[at] = shareTurn(shown[at], turns[at]!);
      }
      return (shown = turns);
    },
    { equal: haveSameItems },
  );
}

function shareTurn(old: ConversationTurn | undefined, turn: ConversationTurn): ConversationTurn {
  if (!old || old.question !== turn.question || old.runId !== turn.runId) return turn;
  return haveSameItems(old.messages, turn.messages) ? old : turn;
}
