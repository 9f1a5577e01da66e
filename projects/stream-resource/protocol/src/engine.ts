// All that this entry point uses of the main one's private API. The seam's other types are read off `Backend`.
import type { InjectionToken } from '@angular/core';
import type { AgentProtocol } from 'stream-resource';
import type { Backend } from 'stream-resource/internal';
import type { BROWSER_STORAGE } from 'stream-resource/internal/storage';

export {
  type AgentEvent,
  asJson,
  asString,
  type Backend,
  describe,
  filterKeys,
  getOwn,
  isRecord,
  parseJson,
  redact,
  SESSIONS,
  toList,
  toStreamError,
  userKeyOf,
  uuid,
  writeJson,
} from 'stream-resource/internal';
export { BROWSER_STORAGE } from 'stream-resource/internal/storage';
export {
  createEventReader,
  Exchange,
  fieldsOf,
  fileNameOf,
  isEqual,
  mergeMessages,
  threadDeleted,
  threadMetadata,
  toMessage,
} from 'stream-resource/internal/client';

export type RequestOf<Name extends keyof Backend> = Parameters<NonNullable<Backend[Name]>>[0];
type ResultOf<Name extends keyof Backend> = Awaited<ReturnType<NonNullable<Backend[Name]>>>;
type BrowserStorage = typeof BROWSER_STORAGE extends InjectionToken<infer Service> ? Service : never;

export type ScopedStorage = ReturnType<BrowserStorage['threadsOf']>['threads'];
export type Values = Record<string, unknown>;
export type HttpOptions = Parameters<AgentProtocol['ɵconnect']>[2];
export type OnThread = RequestOf<'activeRuns'>;
export type RunSpec = RequestOf<'prepare'>['spec'];
export type PreparedRun = ResultOf<'prepare'>;
export type RunRecord = ResultOf<'getRun'>;
export type RunEnd = NonNullable<RunRecord['end']>;
export type Snapshot = ResultOf<'snapshot'>;
