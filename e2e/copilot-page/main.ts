// A business app with a copilot. With ?ag-ui it talks to that protocol's adapter.
import { ChangeDetectionStrategy, Component, inject } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
import { provideRouter, Router, RouterOutlet, withHashLocation } from '@angular/router';
import { provideStreamResource } from 'stream-resource';
import { agUi } from 'stream-resource/ag-ui';
import { pageTool } from 'stream-resource/copilot';
import { Copilot } from 'stream-resource/ui';
import { Assistant, gate } from './assistant';

@Component({
  selector: 'app-root',
  imports: [Copilot, RouterOutlet],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `<main><router-outlet /></main>
    <sr-copilot [agent]="agent" [open]="true" />`,
})
class App {
  readonly agent = inject(Assistant).agent;

  constructor() {
    const router = inject(Router);
    pageTool(this.agent, {
      name: 'new_order',
      description: 'Opens the form for a new order.',
      execute: () => gate('new_order').then(() => router.navigateByUrl('/order')),
    });
  }
}

// The router drops the query at its first navigation, and a reload or a second tab must keep the protocol.
if (location.search.includes('ag-ui')) localStorage.setItem('ag-ui', 'yes');
const server = localStorage.getItem('ag-ui') ? { apiUrl: '/api/copilot_ag_ui', protocol: agUi() } : {};
void bootstrapApplication(App, {
  providers: [
    provideRouter([{ path: 'order', loadComponent: () => import('./order-page') }], withHashLocation()),
    provideStreamResource({ ...server, userKey: 'ada' }),
  ],
});
