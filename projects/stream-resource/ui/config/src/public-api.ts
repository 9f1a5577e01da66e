export { provideChatUi, ɵCHAT_UI_CONFIG } from './provide';
export type { ChatComponents, ChatIconName, ChatUiConfig, CodeNode, Highlighter, MathRenderer } from './config';
