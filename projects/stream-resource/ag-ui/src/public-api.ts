export type { ThreadStorage } from 'stream-resource/protocol';
export { agUi, type AgUiOptions } from './ag-ui';
