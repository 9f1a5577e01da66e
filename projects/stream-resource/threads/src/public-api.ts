export type { ThreadsResourceOptions, ThreadsResourceRef, ThreadSummary } from './ref';
export { threadsResource } from './threads-resource';
