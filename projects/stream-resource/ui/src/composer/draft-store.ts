import { computed, effect, inject, Injectable, Injector, linkedSignal, type Signal, untracked } from '@angular/core';
import type { Agent } from '../shared/agent';
import { Draft } from './draft';

/** By thread id, or for a thread that does not exist yet by its ref. */
interface UserDrafts {
  readonly byThread: Map<string, Draft>;
  readonly unstarted: WeakMap<Agent, Draft>;
}

/** In the root injector, since a route may replace the composer while the user types. It never leaves the page. */
@Injectable({ providedIn: 'root' })
class DraftStore {
  private readonly injector = inject(Injector);
  private readonly byUser = new Map<unknown, UserDrafts>();

  of(userKey: Signal<unknown>): UserDrafts {
    const user = userKey();
    const known = this.byUser.get(user);
    if (known) return known;
    const drafts: UserDrafts = { byThread: new Map(), unstarted: new WeakMap() };
    this.byUser.set(user, drafts);
    untracked(() => this.forgetAfter(user, userKey));
    return drafts;
  }

  private forgetAfter(user: unknown, userKey: Signal<unknown>): void {
    const watcher = effect(
      () => {
        if (userKey() === user) return;
        untracked(() => this.byUser.get(user)?.byThread.forEach((draft) => draft.clear()));
        this.byUser.delete(user);
        watcher.destroy();
      },
      { injector: this.injector },
    );
  }
}

interface Place {
  agent: Agent;
  drafts: UserDrafts;
  threadId: string | null;
  firstKey: string | undefined;
  isRestoring: boolean;
}

/** The draft of the thread that is open. */
export function injectDraft(agent: Signal<Agent>): Signal<Draft> {
  const store = inject(DraftStore);
  const firstKey = computed(() => agent().messages()[0]?.key);
  return linkedSignal<Place, Draft>({
    source: () => ({
      agent: agent(),
      drafts: store.of(agent().userKey),
      threadId: agent().threadId(),
      firstKey: firstKey(),
      isRestoring: agent().isThreadLoading(),
    }),
    computation: (place, previous) => {
      const { agent, drafts, threadId } = place;
      if (!threadId) return keptIn(drafts.unstarted, agent);
      if (previous && !drafts.byThread.has(threadId) && hasJustStarted(previous.source, place)) {
        drafts.unstarted.delete(agent);
        drafts.byThread.set(threadId, previous.value);
      }
      return keptIn(drafts.byThread, threadId);
    },
  });
}

/** Whether the same conversation has got its id, by a message or a write. What is being typed goes with it. */
function hasJustStarted(before: Place, now: Place): boolean {
  return !before.threadId && before.drafts === now.drafts && !now.isRestoring && before.firstKey === now.firstKey;
}

function keptIn<Key>(
  drafts: { get(key: Key): Draft | undefined; set(key: Key, draft: Draft): unknown },
  key: Key,
): Draft {
  const draft = drafts.get(key) ?? new Draft();
  drafts.set(key, draft);
  return draft;
}
