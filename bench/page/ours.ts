// The kit, with default options.
import { ChangeDetectionStrategy, Component } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
import { streamResource } from 'stream-resource';
import { Chat } from 'stream-resource/ui';

@Component({
  selector: 'app-root',
  imports: [Chat],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: '<sr-chat [agent]="agent" style="height: 100dvh" />',
})
class App {
  protected readonly agent = streamResource({ assistantId: 'agent' });

  constructor() {
    Object.assign(window, { openThread: (id: string) => this.agent.switchThread(id) });
  }
}

void bootstrapApplication(App);
