import { type EnvironmentProviders, type Signal } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { streamResource, type StreamResourceOptions } from 'stream-resource';
import { provideStreamResourceTesting, StreamResourceTestingController } from 'stream-resource/testing';

export const ask = (content: string) => ({ messages: [{ role: 'user', content }] });

/** The testing entry point's server, and a way to make what a component would. */
export function scripted(...providers: EnvironmentProviders[]) {
  TestBed.configureTestingModule({ providers: [provideStreamResourceTesting(), providers] });
  const server = TestBed.inject(StreamResourceTestingController);
  const create = <T>(construct: () => T) => TestBed.runInInjectionContext(construct);
  const open = (options: Partial<StreamResourceOptions> = {}) =>
    create(() => streamResource({ assistantId: 'chat', ...options }));
  return { server, create, open };
}

/** Each value that a signal takes until `done` settles, read as often as a view might. */
export async function valuesUntil<T>(done: Promise<unknown>, signal: Signal<T> | (() => T)): Promise<T[]> {
  const seen = [signal()];
  const look = () => signal() === seen.at(-1) || seen.push(signal());
  const timer = setInterval(look, 1);
  await done.finally(() => clearInterval(timer));
  look();
  return seen;
}
