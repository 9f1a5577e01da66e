export { ApprovalHarness } from './approval-harness';
export { ChatHarness } from './chat-harness';
export { ComposerHarness } from './composer-harness';
export { CopilotHarness } from './copilot-harness';
export { MessageHarness, type MessageHarnessFilters } from './message-harness';
export { ThreadListHarness } from './thread-list-harness';
export { ToolCallHarness, type ToolCallHarnessFilters } from './tool-call-harness';
export { VersionPickerHarness } from './version-picker-harness';
