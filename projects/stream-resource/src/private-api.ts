// For the secondary entry points only. These names can change in any release.
export type { AgentEvent as ɵAgentEvent } from './lib/backend/agent-event';
export type { Backend as ɵBackend } from './lib/backend/backend';
export type { Fold as ɵFold, FoldHost as ɵFoldHost } from './lib/protocol/channels';
export {
  copyDigits as ɵcopyDigits,
  digitsOf as ɵdigitsOf,
  hasDigits as ɵhasDigits,
  haveSameDigits as ɵhaveSameDigits,
  setDigits as ɵsetDigits,
} from './lib/protocol/digits';
export { describe as ɵdescribe, toStreamError as ɵtoStreamError } from './lib/protocol/error';
export {
  asString as ɵasString,
  filterKeys as ɵfilterKeys,
  getOwn as ɵgetOwn,
  isRecord as ɵisRecord,
  parseJson as ɵparseJson,
  toList as ɵtoList,
} from './lib/protocol/json';
export { asJson as ɵasJson, writeJson as ɵwriteJson } from './lib/protocol/write-json';
export type { RefInternals as ɵRefInternals } from './lib/resource/create-ref';
export { PAGE as ɵPAGE } from './lib/resource/page';
export { BROWSER_STORAGE as ɵBROWSER_STORAGE } from './lib/resource/browser-storage';
export { SESSIONS as ɵSESSIONS, userKeyOf as ɵuserKeyOf } from './lib/resource/sessions';
export { injectorOf as ɵinjectorOf, read as ɵread, resolveSettings as ɵresolveSettings } from './lib/resource/settings';
export { OVERRIDES as ɵOVERRIDES, type RoutedId as ɵRoutedId } from './lib/resource/tokens';
export {
  fileNameOf as ɵfileNameOf,
  imageNameFields as ɵimageNameFields,
  textFileBlock as ɵtextFileBlock,
  textFileIn as ɵtextFileIn,
} from './lib/state/attachments';
export { uuid as ɵuuid } from './lib/protocol/uuid';
export {
  fieldsOf as ɵfieldsOf,
  idOf as ɵidOf,
  toMessage as ɵtoMessage,
  toWireMessage as ɵtoWireMessage,
  typeOf as ɵtypeOf,
} from './lib/state/message';
export { mergeMessages as ɵmergeMessages } from './lib/state/merge-messages';
export { isEqual as ɵisEqual, share as ɵshare } from './lib/state/share';
export {
  hasWritten as ɵhasWritten,
  parseInterrupts as ɵtoInterrupts,
  parseState as ɵparseState,
} from './lib/langgraph/parse-state';
export {
  assistantMetadata as ɵassistantMetadata,
  threadMetadata as ɵthreadMetadata,
} from './lib/langgraph/stored-metadata';
export { interruptsOf as ɵinterruptsOf } from './lib/state/tasks';
export { threadDeleted as ɵthreadDeleted } from './lib/thread/errors';
export { createEventReader as ɵcreateEventReader } from './lib/transport/event-reader';
export { Exchange as ɵExchange } from './lib/transport/http';
export { httpError as ɵhttpError } from './lib/transport/http-error';
export { redact as ɵredact } from './lib/transport/redact';
export { type DraftFiles as ɵDraftFiles, draftFiles as ɵdraftFiles } from './lib/views/message-draft';
export { ListBinding as ɵListBinding } from './lib/views/lists/list-binding';
export type { ListOptions as ɵListOptions, ListRef as ɵListRef } from './lib/views/lists/list-ref';
export type {
  Connect as ɵConnect,
  ListEdit as ɵListEdit,
  ListSource as ɵListSource,
  LoadRequest as ɵLoadRequest,
  Rows as ɵRows,
} from './lib/views/lists/list-source';
export {
  lacks as ɵlacks,
  LARGEST_PAGE as ɵLARGEST_PAGE,
  missingRoute as ɵmissingRoute,
  PageReader as ɵPageReader,
} from './lib/views/lists/requests';
export {
  easingOff as ɵeasingOff,
  LIVE_INTERVAL_MS as ɵLIVE_INTERVAL_MS,
  POLL_NOW as ɵPOLL_NOW,
  Poller as ɵPoller,
} from './lib/views/poller';
export { describeIssues as ɵdescribeIssues } from './lib/resource/schema';
export type {
  BrowserToolRunner as ɵBrowserToolRunner,
  PageCall as ɵPageCall,
  PageHooks as ɵPageHooks,
} from './lib/thread/page-hooks';
