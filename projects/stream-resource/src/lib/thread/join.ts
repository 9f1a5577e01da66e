import { isRecord } from '../protocol/json';
import type { RunInfo, ThreadState } from '../protocol/wire';
import { runIdOf } from '../state/tasks';
import type { Member } from './member';
import { isActive } from './run-lookup';
import { createSubmission, readInput, type Submission } from './submission';
import { missingMember, type Thread } from './thread';

/** Follows a run that was found beside the state. Until the run has stored its input, that shows as being sent. */
export function joinOfFound(thread: Thread, run: RunInfo, state: ThreadState): Submission {
  const { conversation } = thread.model;
  const { input } = run.kwargs ?? run;
  const isUnstored = run.status === 'pending' || (runIdOf(state) ?? run.run_id) !== run.run_id || !state.checkpoint;
  const known = new Set(conversation.base.map(({ id }) => id));
  const { messages } = readInput(isUnstored && isRecord(input) ? input : null, conversation);
  return createSubmission('join', thread.latest, {
    runId: run.run_id,
    joined: { state },
    messages: messages.filter(({ id }) => !known.has(id)),
  });
}

/** Follows a run of which only the id is known. One that is over is not replayed, as that would rewind the view. */
export function joinOf(thread: Thread, sender: Member, runId: string): Submission {
  return createSubmission('join', sender, {
    runId,
    joined: {},
    async prepare(signal) {
      // A retry can do with polling the run.
      if (!thread.can('joinStream') && !(this.isRetry && thread.can('getRun'))) throw missingMember('joinStream');
      const run = thread.can('getRun') ? await thread.call('getRun', { runId }, signal) : undefined;
      if (run && !isActive(run.status)) this.joined = { endedAs: run.status };
      else if (thread.can('getState')) {
        const state = await thread.call('getState', {}, signal);
        thread.model.adopt(state, 'running');
        this.joined = { state };
      }
    },
  });
}
