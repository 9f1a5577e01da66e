export { Chat, type ChatSuggestion } from './chat/chat';
export { ChatNotices } from './chat/chat-notices';
export { Composer } from './composer/composer';
export type { ChatUpload } from './composer/draft';
export { ApprovalCard } from './interrupts/approval-card';
export { Markdown } from './markdown/markdown';
export { ChatMessage } from './messages/chat-message';
export { ChatMessages } from './messages/chat-messages';
export { VersionPicker } from './messages/version-picker';
export { provideChatUi } from './shared/chat-ui';
export type { ChatComponents, ChatUiConfig, CodeNode, Highlighter, MathRenderer } from './shared/config';
export { type ChatLabels, DEFAULT_CHAT_LABELS } from './shared/labels';
export type { ChatFeedback } from './shared/scope';
export { ThreadList } from './threads/thread-list';
export { ToolCallCard } from './tools/tool-call-card';
export {
  ApprovalTemplate,
  CodeTemplate,
  ComposerActionsTemplate,
  InterruptTemplate,
  MessageActionsTemplate,
  MessageTemplate,
  ToolTemplate,
  UiTemplate,
} from './views/templates';
