import { effect, linkedSignal, untracked } from '@angular/core';
import { type BaseMessage, checkpointOf } from 'stream-resource';
import type { ChatAgent } from '../chat/chat-agent';

export interface Jump {
  /** The checkpoint at which the user chose the message. */
  from: string;
  node: string;
  /** Has the id of the message that it replaces. */
  message: BaseMessage;
  interruptAfter?: '*';
}

/**
 * Gives a function that rewrites a message on a new branch, and runs a node there. Call it in an injection context.
 * That takes a write and then a run, since a command's `update` would change the thread's newest checkpoint in place.
 */
export function injectJump(agent: ChatAgent): (jump: Jump) => Promise<void> {
  const waiting = linkedSignal({
    source: agent.threadId,
    computation: (): (Jump & { checkpoint: string; known: Set<unknown> }) | undefined => undefined,
  });
  let isStarting = false;

  // The run follows the write whenever that is stored, which may be after Retry or "Send again".
  effect(() => {
    const [jump, tip] = [waiting(), agent.history().at(-1)];
    if (!jump || !tip || agent.isLoading() || jump.known.has(tip.checkpoint.checkpoint_id)) return;
    const stored = tip.values.messages?.find(({ id }) => id === jump.message.id);
    if (tip.parent_checkpoint?.checkpoint_id !== jump.checkpoint || stored?.text !== jump.message.text) return;
    untracked(() => waiting.set(undefined));
    void agent.submit(null, { command: { goto: jump.node }, interruptAfter: jump.interruptAfter });
  });

  return async (jump) => {
    // The second click of a double click can come before the form is locked.
    if (isStarting || agent.isLoading()) return;
    isStarting = true;
    const checkpoint = await checkpointOf(agent, jump.message, jump.from);
    isStarting = false;
    if (!checkpoint) return;
    const known = new Set(agent.checkpoints().map((state) => state.checkpoint.checkpoint_id));
    waiting.set({ ...jump, checkpoint, known });
    await agent.updateState({ messages: [jump.message] }, { checkpoint });
  };
}
