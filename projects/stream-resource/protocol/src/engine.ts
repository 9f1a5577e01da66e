// All that this entry point uses of the main one's private API.
import type { AgentProtocol } from 'stream-resource';
import type { Backend } from 'stream-resource/internal';

export {
  type AgentEvent,
  asJson,
  asString,
  type Backend,
  describe,
  filterKeys,
  getOwn,
  isRecord,
  type OnThread,
  parseJson,
  type PreparedRun,
  redact,
  type RunEnd,
  type RunRecord,
  type RunSpec,
  SESSIONS,
  type Snapshot,
  toList,
  toStreamError,
  userKeyOf,
  uuid,
  type Values,
  writeJson,
} from 'stream-resource/internal';
export { BROWSER_STORAGE, type Records } from 'stream-resource/internal/storage';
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

export type HttpOptions = Parameters<AgentProtocol['ɵconnect']>[2];
