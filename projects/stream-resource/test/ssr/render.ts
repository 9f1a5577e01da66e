import '@angular/compiler';
import { bootstrapApplication } from '@angular/platform-browser';
import { provideServerRendering, renderApplication } from '@angular/platform-server';
import { App, providersFor, type Visit } from './app';

export function render(threadId: string, visit: Visit): Promise<string> {
  const providers = [provideServerRendering(), providersFor(visit)];
  return renderApplication((context) => bootstrapApplication(App, { providers }, context), {
    document:
      '<!doctype html><html><head><link rel="icon" href="data:,"></head><body><app-root></app-root></body></html>',
    url: `/chat/${threadId}`,
  });
}
