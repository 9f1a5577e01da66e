// For the secondary entry points only. These names can change in any release.
export type { Fold as ɵFold, FoldHost as ɵFoldHost } from './lib/protocol/channels';
export type { RefInternals as ɵRefInternals } from './lib/resource/create-ref';
