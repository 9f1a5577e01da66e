import { InjectionToken } from '@angular/core';

/** The pause between two looks at the server. Provided by `withLiveUpdates()`. */
export const LIVE_INTERVAL_MS = /* @__PURE__ */ new InjectionToken<number>('stream-resource live interval');
