import { Draft } from '../state/draft';
import type { ThreadModel } from '../state/thread-model';
import type { OpenCallStatus } from '../state/tool-calls';
import type { Submission } from './outbox/submission';
import type { Turn } from './outbox/turn';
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
  const sending = starting?.intent.messages.map((message) => Draft.of(message)) ?? [];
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
    waiting: outbox.waiting,
    starting,
    unsent: outbox.shelf.unsent,
    isLoading: isBusy || !!restoring,
    restoring,
    error: failures.shown,
    branches: history.branches,
    timeline: history.timeline,
  };
}

function activityOf(
  active: Job | undefined,
  next: Turn | undefined,
  isRestoring: boolean,
): Pick<ThreadView['plain'], 'runId' | 'connection' | 'isRunning'> {
  const current = (active?.turn ?? next)?.submission;
  return {
    runId: active?.turn.submission.runId ?? null,
    connection: active?.connection ?? 'idle',
    isRunning: !isRestoring && !!current && current.intent.kind !== 'write',
  };
}

/** A send that waits only for the last run to be wound up shows as being sent. */
function freshSendIn(next: Turn | undefined): Submission | undefined {
  const isFresh = next?.submission.intent.kind === 'send' && !next.isRetry && !next.submission.isGoing;
  return isFresh ? next.submission : undefined;
}

function openCallStatus({ isPaused, interrupts }: ThreadModel, isBusy: boolean): OpenCallStatus {
  if (isBusy) return 'pending';
  return isPaused && !interrupts.length ? 'interrupted' : 'cancelled';
}
