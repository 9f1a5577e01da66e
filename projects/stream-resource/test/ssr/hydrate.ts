import '@angular/compiler';
import { provideZoneChangeDetection, provideZonelessChangeDetection } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
import { App, providersFor, type Visit } from './app';

/** Resolves once the app is stable. */
export async function hydrate(visit: Visit): Promise<void> {
  const detection = 'Zone' in globalThis ? provideZoneChangeDetection() : provideZonelessChangeDetection();
  const app = await bootstrapApplication(App, { providers: [detection, providersFor(visit)] });
  await app.whenStable();
}
