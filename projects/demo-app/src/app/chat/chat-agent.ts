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
import { routeBranch, routeThread } from 'stream-resource/router';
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
