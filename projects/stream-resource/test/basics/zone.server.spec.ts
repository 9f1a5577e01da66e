import 'zone.js';
import { NgZone, provideZoneChangeDetection } from '@angular/core';
import { createApplication } from '@angular/platform-browser';
import { provideStreamResource } from 'stream-resource';
import { eventually } from '../support/eventually';
import { ROUTES, startProxy } from '../support/proxy';
import { initialProject, Project } from './patterns';

describe('with zone.js', () => {
  it('renders an OnPush component, stays stable during a run, and calls back inside the zone', async () => {
    jest.spyOn(console, 'log').mockImplementation(); // Angular announces its development mode.
    const proxy = await startProxy();
    const inZone = [];
    const record = () => inZone.push(NgZone.isInAngularZone());
    const app = await createApplication({
      providers: [
        provideZoneChangeDetection(),
        provideStreamResource({
          apiUrl: proxy.url,
          initialValues: initialProject,
          onThreadId: record,
          onFinish: record,
        }),
      ],
    });
    const element = document.body.appendChild(document.createElement('div'));
    const zone = app.injector.get(NgZone);
    const project = zone.run(() => app.bootstrap(Project, element)).instance;
    let release;
    const held = new Promise((resolve) => (release = resolve));
    proxy.on(ROUTES.startRun, { wait: () => held });

    try {
      zone.run(() => project.send('Build it'));
      await eventually(() => proxy.requests(ROUTES.startRun).length === 1);
      await app.whenStable();
      expect(project.agent.isLoading()).toBe(true);
      expect(element.textContent).toContain('Build it');

      release();
      (await eventually(() => !project.agent.isLoading() && element.querySelector('button'))).click();
      await eventually(() => !project.agent.isLoading());
      expect(element.textContent).toMatch(/2 files.*Built\./);
      expect(inZone).toEqual([true, true, true]);
    } finally {
      app.destroy();
    }
  });
});
