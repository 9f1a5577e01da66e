export { withHttpClient } from './lib/features/with-http-client';
export { withLiveUpdates } from './lib/features/with-live-updates';
export { withTransferState } from './lib/features/with-transfer-state';
export type { PageDescription } from './lib/protocol/page';
export type { ApprovalDecision, ApprovalRequest, ApprovalResponse } from './lib/protocol/approvals';
export type { StateChannels, StateWrite } from './lib/protocol/channels';
export {
  StreamResourceError,
  type StreamResourceErrorCode,
  type StreamResourceErrorSource,
} from './lib/protocol/error';
export type {
  BaseMessage,
  ContentBlock,
  MessageContent,
  MessageDelivery,
  MessageInput,
  MessageOrigin,
  MessageToolCall,
} from './lib/protocol/messages';
export type {
  ConnectionState,
  MessageVersions,
  NodeProgress,
  NodeStatus,
  QueuedSubmission,
  RunOutcome,
  Subgraph,
  ToolCall,
  UnsentSubmission,
} from './lib/protocol/progress';
export type {
  GotoTarget,
  Interrupt,
  MultitaskStrategy,
  RunBody,
  RunConfig,
  RunInfo,
  StreamEvent,
  ThreadInfo,
  ThreadState,
} from './lib/protocol/wire';
export { clearStoredData } from './lib/resource/clear-stored-data';
export type { GraphState, GraphTypes } from './lib/resource/graph-types';
export type {
  ConnectionOptions,
  MaybeSignal,
  StreamMode,
  StreamResourceOptions,
  SubmitOptions,
  UpdateStateOptions,
} from './lib/resource/options';
export type { AgentProtocol } from './lib/resource/protocol';
export { provideStreamResource } from './lib/resource/provide';
export type { StreamResourceRef, StreamResourceSignals, StreamResourceSnapshot } from './lib/resource/ref';
export type {
  BrowserTool,
  BrowserToolDefinition,
  BrowserTools,
  DefaultState,
  PartialState,
  StateInput,
  StateSchema,
  StateValue,
  StreamTypes,
  TypedToolCall,
} from './lib/resource/state-types';
export { streamResource } from './lib/resource/stream-resource';
export type { StreamResourceConfig, StreamResourceDefaults, StreamResourceFeature } from './lib/resource/tokens';
export type { KeyValueStorage } from './lib/storage/store';
export { FetchStreamTransport } from './lib/transport/fetch-stream-transport';
export type { FetchStreamTransportOptions, RequestHeaders } from './lib/transport/http';
export type {
  JoinRequest,
  JsonRequest,
  RunRequest,
  SearchRequest,
  StreamTransport,
  ThreadRequest,
} from './lib/transport/stream-transport';
export { checkpointOf } from './lib/views/checkpoint-of';
export { conversationTurns } from './lib/views/conversation-turns';
export { messageDraft } from './lib/views/message-draft';
export {
  type Approval,
  type ApprovalAction,
  type ApprovalSource,
  pendingApprovals,
} from './lib/views/pending-approvals';
export { type SharedState, sharedState, type SharedStateOptions } from './lib/views/shared-state';
export { type DeepPartial, type OutputOrigin, structuredOutput } from './lib/views/structured-output';
export type { ConversationTurn, TokenUsage } from './lib/views/turns';
export { type UiMessage, uiMessages } from './lib/views/ui-messages';
export type { AnyStreamResourceRef } from './lib/views/view';
export * from './private-api';
