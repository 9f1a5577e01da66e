export { type ChatLabels, DEFAULT_CHAT_LABELS } from './labels';
