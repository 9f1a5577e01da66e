import { type ApplicationConfig, provideBrowserGlobalErrorListeners } from '@angular/core';
import { provideRouter } from '@angular/router';
import { provideStreamResource, withLiveUpdates } from 'stream-resource';
import { routes } from './app.routes';

export const appConfig: ApplicationConfig = {
  providers: [
    provideBrowserGlobalErrorListeners(),
    provideRouter(routes),
    provideStreamResource({ apiUrl: '/api' }, withLiveUpdates({ intervalMs: 2000 })),
  ],
};
