export { agUi } from './ag-ui';
export type { AgUiOptions } from './options';
export type { ThreadStorage } from './store/user-storage';
