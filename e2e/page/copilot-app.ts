// A small business app with <sr-copilot> beside its pages: ?copilot=popup|docked&graph=…
import { ChangeDetectionStrategy, Component, ViewEncapsulation } from '@angular/core';
import { RouterLink, RouterOutlet, type Routes } from '@angular/router';
import { streamResource } from 'stream-resource';
import { ComposerActionsTemplate, Copilot, MessageActionsTemplate } from 'stream-resource/ui';

const query = new URLSearchParams(location.search);

@Component({
  selector: 'app-orders',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <h1>Orders</h1>
    @for (order of [1001, 1002, 1003]; track order) {
      <p>Order {{ order }}</p>
    }
  `,
})
class Orders {}

@Component({
  selector: 'app-customers',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `<h1>Customers</h1>`,
})
class Customers {}

export const copilotRoutes: Routes = [
  { path: '', component: Orders },
  { path: 'customers', component: Customers },
];

@Component({
  selector: 'app-root',
  imports: [ComposerActionsTemplate, Copilot, MessageActionsTemplate, RouterLink, RouterOutlet],
  changeDetection: ChangeDetectionStrategy.OnPush,
  encapsulation: ViewEncapsulation.None,
  template: `
    <nav><a routerLink="/">Orders</a> <a routerLink="/customers">Customers</a></nav>
    <main><router-outlet /></main>
    <sr-copilot
      [agent]="agent"
      [mode]="mode"
      [suggestions]="['Which orders are late?', { prompt: 'Email Ada', description: 'It asks before it sends' }]"
      [followUps]="['Tell me more', 'What should I do next?']"
    >
      <ng-template srMessageActions><button type="button" class="sr-button sr-quiet">Share</button></ng-template>
      <ng-template srComposerActions><button type="button" class="sr-button sr-quiet">Dictate</button></ng-template>
    </sr-copilot>
  `,
  styles: `
    body {
      margin: 0;
      font-family: Arial, sans-serif;
    }
    app-root > :is(nav, main) {
      padding: 1rem 1.5rem;
    }
    app-root > nav {
      display: flex;
      gap: 1.5rem;
      background: var(--sr-surface);
    }
  `,
})
export class CopilotApp {
  readonly mode = query.get('copilot') === 'docked' ? 'docked' : 'popup';
  readonly agent = streamResource({
    assistantId: query.get('graph') ?? 'chat',
    threadMetadata: { owner: query.get('owner') },
    config: { configurable: JSON.parse(query.get('knobs') ?? '{}') },
  });
}
