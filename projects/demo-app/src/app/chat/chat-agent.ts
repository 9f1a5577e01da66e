import { computed, type Signal } from '@angular/core';
import {
  type ApprovalRequest,
  type ApprovalResponse,
  type BaseMessage,
  type MessageOrigin,
  streamResource,
  type StreamResourceOptions,
  type StreamResourceRef,
} from 'stream-resource';
import { assistantsResource } from 'stream-resource/assistants';
import { routeBranch, routeThread } from 'stream-resource/router';
import type { ThreadSummary } from 'stream-resource/threads';
import { CHAT_ASSISTANT } from '../settings';
import { queryParam } from '../ui/query-param';

export interface ChatState {
  messages: BaseMessage[];
}

/** What the graph's `ask_user` tool asks. The answer is one of the choices. */
interface Question {
  question: string;
  choices: string[];
}

interface ChatTypes {
  interrupt: ApprovalRequest | Question;
  resume: ApprovalResponse | string;
}

export type ChatAgent = StreamResourceRef<ChatState, ChatTypes>;

/** Sub-agents run inside the graph's `tools` node. */
export function isSubAgent({ namespace }: MessageOrigin): boolean {
  return namespace.some((step) => step.startsWith('tools:'));
}

/** The assistant that the URL names. Call it in an injection context. */
export function chosenAssistant(): Signal<string> {
  const named = queryParam('assistant');
  return computed(() => named() || CHAT_ASSISTANT);
}

/** Gives a function that names a thread's own assistant, as the URL does. Call it in an injection context. */
export function injectAssistantOf(): (thread: ThreadSummary) => string | undefined {
  const { assistants } = assistantsResource();
  return ({ metadata }) => {
    const id = (metadata['assistant_id'] ?? metadata['graph_id']) as string | undefined;
    const own = assistants().find((assistant) => assistant.id === id);
    // The server makes one assistant for each graph, which the graph's name also reaches.
    return own?.metadata['created_by'] === 'system' ? own.graphId : id;
  };
}

/** The assistant, thread and branch that the URL names. Call it in an injection context. */
export function chatAgent(options: Pick<StreamResourceOptions, 'onFinish' | 'showMessage'>): ChatAgent {
  const agent = streamResource<ChatState, ChatTypes>({
    assistantId: chosenAssistant(),
    ...routeThread({ queryParam: 'thread' }),
    browserTools: { get_time_zone: () => Intl.DateTimeFormat().resolvedOptions().timeZone },
    ...options,
  });
  routeBranch(agent);
  return agent;
}
