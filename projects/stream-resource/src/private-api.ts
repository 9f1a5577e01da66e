// For the secondary entry points only. These names can change in any release.
export type { Fold as ɵFold, FoldHost as ɵFoldHost } from './lib/protocol/channels';
export type { RefInternals as ɵRefInternals } from './lib/resource/create-ref';
export { toStreamError as ɵtoStreamError } from './lib/protocol/error';
export { isRecord as ɵisRecord } from './lib/protocol/json';
export { SHARED_PAGE as ɵPAGE } from './lib/resource/page';
export {
  apiUrlOf as ɵapiUrlOf,
  createTransport as ɵcreateTransport,
  injectorOf as ɵinjectorOf,
  read as ɵread,
  resolveSettings as ɵresolveSettings,
} from './lib/resource/settings';
export { HANDOVER as ɵHANDOVER, OVERRIDES as ɵOVERRIDES } from './lib/resource/tokens';
export { uuid as ɵuuid } from './lib/state/keys';
export { toWireMessage as ɵtoWireMessage, typeOf as ɵtypeOf } from './lib/state/message';
export { share as ɵshare } from './lib/state/share';
export { assistantMetadata as ɵassistantMetadata } from './lib/thread/stored-metadata';
export { createEventReader as ɵcreateEventReader } from './lib/transport/event-reader';
export { describe as ɵdescribe } from './lib/protocol/error';
export { getOwn as ɵgetOwn, toList as ɵtoList } from './lib/protocol/json';
export { fieldsOf as ɵfieldsOf, idOf as ɵidOf, toMessage as ɵtoMessage } from './lib/state/message';
export { isEqual as ɵisEqual } from './lib/state/share';
export { httpError as ɵhttpError } from './lib/transport/http-error';
