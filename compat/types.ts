// Only compiled. A record over a union is an exhaustive switch: it fails for a member more, and for one less.
import { computed, type Resource, type Signal, signal } from '@angular/core';
import {
  type ApprovalDecision,
  type BaseMessage,
  type BrowserTool,
  type ConnectionOptions,
  type ConnectionState,
  type ContentBlock,
  type Interrupt,
  type MessageContent,
  type MessageDelivery,
  type MessageInput,
  type MessageOrigin,
  type MessageToolCall,
  type MessageVersions,
  type MultitaskStrategy,
  type NodeProgress,
  type NodeStatus,
  type QueuedSubmission,
  type RunBody,
  type RunConfig,
  type RunOutcome,
  type StateInput,
  type StateValue,
  type StreamMode,
  streamResource,
  type StreamResourceConfig,
  StreamResourceError,
  type StreamResourceErrorCode,
  type StreamResourceOptions,
  type StreamResourceRef,
  type StreamTypes,
  type Subgraph,
  type SubmitOptions,
  type ToolCall,
  type UpdateStateOptions,
} from 'stream-resource';
import type { RouteThread } from 'stream-resource/router';
import type { ThreadsResourceRef, ThreadSummary } from 'stream-resource/threads';
import { z } from 'zod';

type Cases<Union extends string> = Record<Union, 1>;

export const cases = [
  { idle: 1, connecting: 1, open: 1, reconnecting: 1 } satisfies Cases<ConnectionState>,
  { sending: 1, streaming: 1, done: 1, stopped: 1, failed: 1 } satisfies Cases<MessageDelivery>,
  { human: 1, ai: 1, tool: 1, system: 1 } satisfies Cases<BaseMessage['type']>,
  { success: 1, error: 1 } satisfies Cases<NonNullable<BaseMessage['status']>>,
  { enqueue: 1, interrupt: 1, rollback: 1, reject: 1 } satisfies Cases<MultitaskStrategy>,
  { running: 1, done: 1, interrupted: 1, error: 1, cancelled: 1 } satisfies Cases<NodeStatus>,
  { success: 1, interrupted: 1, stopped: 1, error: 1 } satisfies Cases<RunOutcome['status']>,
  { values: 1, messages: 1, updates: 1, custom: 1, tasks: 1 } satisfies Cases<StreamMode>,
  { streaming: 1, pending: 1, interrupted: 1, done: 1, error: 1, cancelled: 1 } satisfies Cases<ToolCall['status']>,
  { approve: 1, edit: 1, reject: 1, respond: 1 } satisfies Cases<ApprovalDecision['type']>,
  { idle: 1, busy: 1, interrupted: 1, error: 1 } satisfies Cases<ThreadSummary['status']>,
  { sync: 1, async: 1, exit: 1 } satisfies Cases<NonNullable<RunBody['durability']>>,
];

export function advice(code: StreamResourceErrorCode): string {
  switch (code) {
    case 'network':
    case 'busy':
    case 'http':
    case 'graph':
      return 'Try again.';
    case 'auth':
      return 'Sign in.';
    case 'not-found':
    case 'protocol':
    case 'limit':
    case 'usage':
      return 'Call us.';
  }
}

export function summary({ snapshot }: StreamResourceRef): string {
  const now = snapshot();
  switch (now.status) {
    case 'idle':
    case 'loading':
    case 'reloading':
    case 'resolved':
    case 'local':
      return `${now.value.messages.length} messages`;
    case 'error':
      return advice(now.error.code);
  }
}

// What tests build by hand, with the required fields alone.
const block: ContentBlock = { type: 'text', text: 'Hi' };
const content: MessageContent = [block];
const origin: MessageOrigin = { node: 'agent', namespace: [], tags: [], runId: null };
const asked: MessageToolCall = { name: 'add', args: { a: 1 } };
export const message: BaseMessage = { type: 'ai', key: 'k', content, text: 'Hi', reasoning: '', delivery: 'done' };
export const inputs: MessageInput[] = [
  { ...message, origin, tool_calls: [asked] },
  { role: 'user', content: 'Hi' },
  { type: 'human', content: [block], id: 'm1' },
  { type: 'remove', id: 'm1' },
];
export const call: ToolCall = { id: 'c', name: 'add', args: {}, status: 'pending', result: undefined };
export const node: NodeProgress = { name: 'agent', namespace: [], status: 'done' };
export const subgraph: Subgraph = { ...node, messages: [message], value: {}, toolCallId: undefined };
export const question: Interrupt<string> = { id: 'i', value: 'Sure?' };
export const queued: QueuedSubmission<null> = { input: null, cancel: () => undefined };
export const versions: MessageVersions = { index: 0, branches: [''] };
export const row: ThreadSummary = { id: 't', title: '', status: 'idle', metadata: {}, createdAt: '', updatedAt: '' };
export const route: RouteThread = { threadId: signal(null), onThreadId: async () => true };

export class Offline extends StreamResourceError {
  constructor(cause: unknown) {
    super('network', 'Offline.', { status: 503, retryable: true, retryAfterMs: 1000, cause });
  }
}

const succeed = async (): Promise<RunOutcome> => ({ status: 'success' });
const nothing = async () => undefined;

/** Every member of the release. Only the library makes whole refs, which may gain members. */
export const fakeAgent: Partial<StreamResourceRef> = {
  value: signal({ messages: [message] }),
  messages: signal([message]),
  isLoading: signal(false),
  status: signal('resolved'),
  error: signal(new Offline(null)),
  snapshot: signal({ status: 'idle', value: { messages: [] } }),
  interrupt: signal(question),
  interrupts: signal([question]),
  history: signal([]),
  checkpoints: signal([]),
  hasMoreHistory: signal(false),
  branch: signal(''),
  threadId: signal(null),
  runId: signal(null),
  isThreadLoading: signal(false),
  isThreadMissing: signal(false),
  connection: signal('idle'),
  customEvent: signal(undefined),
  nextNodes: signal([]),
  queue: signal([queued]),
  toolCalls: signal([call]),
  nodes: signal([node]),
  subgraphs: signal([subgraph]),
  hasValue: (() => true) as StreamResourceRef['hasValue'],
  submit: succeed,
  resumeAll: succeed,
  retry: succeed,
  joinStream: succeed,
  edit: succeed,
  regenerate: succeed,
  updateState: succeed,
  stop: nothing,
  reload: nothing,
  setBranch: nothing,
  loadMoreHistory: nothing,
  versions: () => versions,
  disconnect: () => undefined,
  switchThread: () => undefined,
  destroy: () => undefined,
};

export const fakeList: ThreadsResourceRef = {
  value: signal([row]),
  threads: signal([row]),
  status: signal('resolved'),
  snapshot: signal({ status: 'resolved', value: [row] }),
  error: signal(undefined),
  isLoading: signal(false),
  hasMore: signal(false),
  hasValue(): this is ThreadsResourceRef {
    return true;
  },
  loadMore: nothing,
  reload: nothing,
  rename: async () => true,
  delete: async () => true,
  destroy: () => undefined,
};

interface Plan {
  messages: BaseMessage[];
  steps: string[];
}

interface PlanTypes extends StreamTypes {
  input: { topic: string };
  interrupt: { question: string };
  resume: boolean;
  customEvent: { percent: number };
  tools: { locate: { precise: boolean } };
}

const locate: BrowserTool<{ precise: boolean }> = ({ precise }, { signal }) => precise && !signal.aborted;
const config: RunConfig = { configurable: { user: 'ann' }, metadata: {}, recursion_limit: 5, tags: ['web'] };
const connection: ConnectionOptions = {
  apiUrl: signal('/api'),
  headers: async () => ({ authorization: 'Bearer token', absent: undefined }),
  fetch: (url, init) => fetch(url, init),
  reconnect: { idleMs: 1, maxDelayMs: 1, giveUpMs: 1 },
  maxEventBytes: 1024,
};
export const defaults: StreamResourceConfig = { ...connection, assistants: { plan: { throttle: false } } };

const options: StreamResourceOptions<Plan, PlanTypes> = {
  ...connection,
  assistantId: signal('plan'),
  threadId: signal<string | null | undefined>(undefined),
  threadMetadata: { team: 'blue' },
  initialValues: { steps: [] },
  messagesKey: 'messages',
  streamMode: ['messages', 'custom'],
  showMessage: ({ tags }) => !tags.includes('internal'),
  throttle: 16,
  config,
  context: signal({ tone: 'dry' }),
  multitaskStrategy: 'reject',
  closeToolCalls: true,
  browserTools: { locate },
  onThreadId: (id) => id.length,
  onCustomEvent: ({ percent }) => percent.toFixed(),
  onFinish: ({ error }) => error?.retryAfterMs,
  debugName: 'plan',
};

/** An app's own wrappers. */
function open<T extends object, Types extends StreamTypes>(given: StreamResourceOptions<T, Types>) {
  const agent: StreamResourceRef<T, Types> = streamResource(given);
  return [agent, streamResource<T, Types>({ ...given, throttle: 50 })] as const;
}
type Returned = ReturnType<typeof streamResource<Plan>>;
type Taken = Parameters<typeof streamResource<Plan>>[0];

export async function typed() {
  const [agent] = open(options);
  const taken: Taken = { assistantId: 'plan', initialValues: { steps: [] } };
  const returned: Returned = streamResource(taken);
  const resource: Resource<StateValue<Plan>> = returned;
  const steps: Signal<string[]> = computed(() => resource.value().steps);
  const input: StateInput<Plan, PlanTypes> = { topic: 'cats', messages: inputs };
  const run: SubmitOptions<Plan, PlanTypes> = {
    resume: true,
    interruptId: agent.interrupt()?.id,
    command: { update: input, goto: ['a', { node: 'b', input: 1 }] },
    checkpoint: agent.history()[0]?.checkpoint,
    config,
    context: {},
    metadata: {},
    multitaskStrategy: 'enqueue',
    interruptBefore: '*',
    interruptAfter: ['a'],
    durability: 'exit',
    optimisticValues: { steps: steps() },
  };
  const write: UpdateStateOptions = { asNode: 'a', checkpoint: 'id' };
  await agent.submit(input, run);
  await agent.updateState({ steps: [] }, write);
  // @ts-expect-error An answer is a boolean.
  await agent.submit(null, { resume: 'yes' });

  const inferred = streamResource({ assistantId: 'count', schema: z.object({ count: z.number() }) });
  return [
    inferred.value().count satisfies number,
    agent.interrupt()?.value.question satisfies string | undefined,
    agent.toolCalls()[0]?.args.precise satisfies boolean | undefined,
    agent.customEvent()?.percent satisfies number | undefined,
  ];
}
