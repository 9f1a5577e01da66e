import {
  type ApprovalRequest,
  type ApprovalResponse,
  type BaseMessage,
  type RunOutcome,
  streamResource,
  type StreamResourceRef,
} from 'stream-resource';
import { routeThread } from 'stream-resource/router';
import { CHAT_ASSISTANT } from '../settings';

export interface ChatState {
  messages: BaseMessage[];
}

interface ChatTypes {
  interrupt: ApprovalRequest;
  resume: ApprovalResponse;
}

export type ChatAgent = StreamResourceRef<ChatState, ChatTypes>;

/** The chat graph, on the thread that the URL names. Call it in an injection context. */
export function chatAgent(onFinish: (outcome: RunOutcome) => void): ChatAgent {
  return streamResource<ChatState, ChatTypes>({
    assistantId: CHAT_ASSISTANT,
    ...routeThread({ queryParam: 'thread' }),
    browserTools: { get_time_zone: () => Intl.DateTimeFormat().resolvedOptions().timeZone },
    closeToolCalls: true,
    onFinish,
  });
}
