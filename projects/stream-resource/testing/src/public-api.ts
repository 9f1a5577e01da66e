export type { AssistantSeed, StoreItemSeed } from './catalog';
export { provideStreamResourceTesting, type RunMatcher, StreamResourceTestingController } from './controller';
export type { StoredThread, ThreadSeed } from './stored-thread';
export type { TestRun, TestSubAgent } from './test-run';
