import { Draft } from '../state/draft';
import type { ThreadModel } from '../state/thread-model';
import type { OpenCallStatus } from '../state/tool-calls';
import { isGoing, runIdOf } from './outbox/delivery';
import type { Submission } from './outbox/entry';
import { isRun } from './outbox/rules';
import type { Parts } from './parts';
import type { Job } from './run/job';
import type { Scheduler } from './scheduler';
import type { ThreadView } from './thread-view';

export function composeView(parts: Parts, scheduler: Scheduler, restoring: ThreadView['restoring']): ThreadView {
  const { link, model, history, failures, outbox } = parts;
  const { conversation } = model;
  const { live, kept } = conversation.overlay;
  const { active, next, isBusy, questions } = scheduler;
  const starting = active || restoring ? undefined : freshSendIn(next);
  const sending = starting?.messages.map((message) => Draft.of(message)) ?? [];
  return {
    plain: {
      threadId: link.id,
      ...activityOf(active, next, !!restoring),
      isThreadMissing: link.knowledge === 'missing',
      branch: history.viewed ?? '',
      nextNodes: model.nextNodes,
      nodes: model.nodes.list,
      customEvent: model.customEvent,
    },
    values: conversation.shownValues,
    stored: model.hasState ? { values: conversation.values, messages: conversation.transcript.messages } : undefined,
    base: conversation.base,
    kept: kept.drafts,
    tail: live.concat(kept.trailing, sending),
    interrupts: questions,
    subgraphs: model.subgraphs,
    openCalls: questions.length ? 'interrupted' : openCallStatus(model, isBusy),
    entries: outbox.entries,
    waiting: outbox.waiting,
    starting,
    unsent: outbox.unsent,
    isLoading: isBusy || !!restoring,
    restoring,
    error: failures.shown,
    branches: history.branches,
    timeline: history.timeline,
  };
}

function activityOf(
  active: Job | undefined,
  next: Submission | undefined,
  isRestoring: boolean,
): Pick<ThreadView['plain'], 'runId' | 'connection' | 'isRunning'> {
  const current = active?.attempt.entry ?? next;
  return {
    runId: (active && runIdOf(active.attempt.entry)) ?? null,
    connection: active?.connection ?? 'idle',
    isRunning: !isRestoring && !!current && isRun(current),
  };
}

/** A send that waits only for the last run to be wound up shows as being sent. */
function freshSendIn(next: Submission | undefined): Submission | undefined {
  return next?.kind === 'send' && !next.isRetry && !isGoing(next) ? next : undefined;
}

function openCallStatus({ isPaused, interrupts }: ThreadModel, isBusy: boolean): OpenCallStatus {
  if (isBusy) return 'pending';
  return isPaused && !interrupts.length ? 'interrupted' : 'cancelled';
}
