// All that this entry point uses of the main one's private API. The seam's other types are read off `Backend`.
import type { InjectionToken } from '@angular/core';
import type { AgentProtocol, ɵBackend as Backend, ɵBROWSER_STORAGE } from 'stream-resource';

export {
  type ɵAgentEvent as AgentEvent,
  ɵasJson as asJson,
  ɵasString as asString,
  type ɵBackend as Backend,
  ɵBROWSER_STORAGE as BROWSER_STORAGE,
  ɵcreateEventReader as createEventReader,
  ɵdescribe as describe,
  ɵExchange as Exchange,
  ɵfieldsOf as fieldsOf,
  ɵfileNameOf as fileNameOf,
  ɵfilterKeys as filterKeys,
  ɵgetOwn as getOwn,
  ɵisEqual as isEqual,
  ɵisRecord as isRecord,
  ɵmergeMessages as mergeMessages,
  ɵparseJson as parseJson,
  ɵredact as redact,
  ɵSESSIONS as SESSIONS,
  ɵthreadDeleted as threadDeleted,
  ɵthreadMetadata as threadMetadata,
  ɵtoList as toList,
  ɵtoMessage as toMessage,
  ɵtoStreamError as toStreamError,
  ɵuserKeyOf as userKeyOf,
  ɵuuid as uuid,
  ɵwriteJson as writeJson,
} from 'stream-resource';

export type RequestOf<Name extends keyof Backend> = Parameters<NonNullable<Backend[Name]>>[0];
type ResultOf<Name extends keyof Backend> = Awaited<ReturnType<NonNullable<Backend[Name]>>>;
type BrowserStorage = typeof ɵBROWSER_STORAGE extends InjectionToken<infer Service> ? Service : never;

export type ScopedStorage = ReturnType<BrowserStorage['threadsOf']>['threads'];
export type Values = Record<string, unknown>;
export type HttpOptions = Parameters<AgentProtocol['ɵconnect']>[2];
export type OnThread = RequestOf<'activeRuns'>;
export type RunSpec = RequestOf<'prepare'>['spec'];
export type PreparedRun = ResultOf<'prepare'>;
export type RunRecord = ResultOf<'getRun'>;
export type RunEnd = NonNullable<RunRecord['end']>;
export type Snapshot = ResultOf<'snapshot'>;
