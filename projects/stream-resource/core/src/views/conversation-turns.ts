import { computed, type Signal, signal } from '@angular/core';
import { toStreamError } from 'stream-resource/internal';
import { haveSameItems } from 'stream-resource/internal/client';
import type { Seat } from '../resource/binding';
import { findTurnRuns } from './turn-runs';
import { type ConversationTurn, extendTurns } from './turns';
import { type AnyStreamResourceRef, bindingOf, type Ref, settledMessages, viewOf } from './view';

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
  const grouped = withStoredRuns(
    ref,
    computed(() => extendTurns([], settled())),
  );
  const settledTurns = computed(() => {
    const before = new Map(shown.map((turn) => [turn.key, turn]));
    return grouped().map((turn) => shareTurn(before.get(turn.key), turn));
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

/** Asks the server, once, for the runs of the turns whose messages do not name theirs. */
function withStoredRuns(ref: Ref, turns: Signal<ConversationTurn[]>): Signal<ConversationTurn[]> {
  const binding = bindingOf(ref);
  const endOf = ({ messages }: ConversationTurn): string | undefined => messages.at(-1)?.key;
  const asked = new Set<string | undefined>([undefined]);
  /** By the key of a turn's last message, which differs between its versions. */
  const found = signal(new Map<string | undefined, string | undefined>());

  async function lookUp({ thread }: Seat, all: ConversationTurn[], finished: ConversationTurn[]): Promise<void> {
    const { link } = thread;
    if (!link.exists || !link.platform.canStream || finished.every((turn) => asked.has(endOf(turn)))) return;
    for (const turn of finished) asked.add(endOf(turn));
    // Without an id a turn only lacks its feedback buttons, which is not worth an error. It is asked for again later.
    const runIds = await findTurnRuns(thread, all).catch((problem) => {
      if (!toStreamError(problem).retryable) return;
      for (const turn of finished) if (endOf(turn)) asked.delete(endOf(turn));
      const stop = link.onWake(() => (stop(), link.platform.publish(() => found.update((known) => new Map(known)))));
      link.signal.addEventListener('abort', stop);
    });
    if (!runIds) return;
    const entries = finished.flatMap((turn, at) =>
      endOf(turn) && runIds[at] ? [[endOf(turn), runIds[at]] as const] : [],
    );
    link.platform.publish(() => found.update((known) => new Map([...known, ...entries])));
  }

  return computed(() => {
    const all = turns().map((turn) => (turn.runId ? turn : { ...turn, runId: found().get(endOf(turn)) }));
    const finished = ref.isRunning() ? all.slice(0, -1) : all;
    if (!ref.isThreadLoading() && finished.some((turn) => !turn.runId && !asked.has(endOf(turn))))
      binding.later((seat) => void lookUp(seat, all, finished));
    return all;
  });
}

function shareTurn(old: ConversationTurn | undefined, turn: ConversationTurn): ConversationTurn {
  if (!old || old.question !== turn.question || old.runId !== turn.runId) return turn;
  return haveSameItems(old.messages, turn.messages) ? old : turn;
}
