export { Chat } from './chat/chat';
export { ChatInputs as ɵChatInputs, type ChatSuggestion } from './chat/chat-inputs';
export { ChatNotices } from './chat/chat-notices';
export { ErrorWords } from './chat/error-words';
export type { Citation } from './citations/citations';
export { Composer } from './composer/composer';
export type { ChatUpload } from './composer/draft';
export { Copilot } from './copilot/copilot';
export { ApprovalCard } from './interrupts/approval-card';
export { PendingInterrupts } from './interrupts/pending-interrupts';
export { Markdown } from './markdown/markdown';
export { ChatAnnouncer } from './messages/announcer';
export { ChatMessage } from './messages/chat-message';
export { ChatMessages } from './messages/chat-messages';
export { FollowScroll } from './messages/follow-scroll';
export { MessageEditor, MessageEditorBox, MessageEditorButton } from './messages/message-editor';
export { SummaryNote } from './messages/summary-note';
export { VersionPicker } from './messages/version-picker';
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
