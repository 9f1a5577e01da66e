// For the secondary entry points only. These names can change in any release.
export type { Fold as ɵFold, FoldHost as ɵFoldHost } from './lib/protocol/channels';
export { describe as ɵdescribe, toStreamError as ɵtoStreamError } from './lib/protocol/error';
export { getOwn as ɵgetOwn, isRecord as ɵisRecord, toList as ɵtoList } from './lib/protocol/json';
export type { RefInternals as ɵRefInternals } from './lib/resource/create-ref';
export { SHARED_PAGE as ɵPAGE } from './lib/resource/page';
export {
  apiUrlOf as ɵapiUrlOf,
  createTransport as ɵcreateTransport,
  injectorOf as ɵinjectorOf,
  read as ɵread,
  resolveSettings as ɵresolveSettings,
  userKeyOf as ɵuserKeyOf,
} from './lib/resource/settings';
export { HANDOVER as ɵHANDOVER, OVERRIDES as ɵOVERRIDES } from './lib/resource/tokens';
export { uuid as ɵuuid } from './lib/state/keys';
export {
  fieldsOf as ɵfieldsOf,
  idOf as ɵidOf,
  toMessage as ɵtoMessage,
  toWireMessage as ɵtoWireMessage,
  typeOf as ɵtypeOf,
} from './lib/state/message';
export { isEqual as ɵisEqual, share as ɵshare } from './lib/state/share';
export type { ReleasableId as ɵReleasableId } from './lib/resource/tokens';
export {
  hasWritten as ɵhasWritten,
  parseInterrupts as ɵtoInterrupts,
  parseState as ɵparseState,
} from './lib/langgraph/parse-state';
export { assistantMetadata as ɵassistantMetadata } from './lib/langgraph/stored-metadata';
export { interruptsOf as ɵinterruptsOf } from './lib/state/tasks';
export { createEventReader as ɵcreateEventReader } from './lib/transport/event-reader';
export { httpError as ɵhttpError } from './lib/transport/http-error';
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
  LARGEST_PAGE as ɵLARGEST_PAGE,
  missingMember as ɵmissingMember,
  missingRoute as ɵmissingRoute,
  readPages as ɵreadPages,
} from './lib/views/lists/requests';
export { LIVE_INTERVAL_MS as ɵLIVE_INTERVAL_MS, POLL_NOW as ɵPOLL_NOW, Poller as ɵPoller } from './lib/views/poller';
