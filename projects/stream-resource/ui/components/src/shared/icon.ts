import { NgComponentOutlet } from '@angular/common';
import { ChangeDetectionStrategy, Component, computed, input, reflectComponentType } from '@angular/core';
import type { ChatIconName } from 'stream-resource/ui/config';
import { injectChatUi } from './chat-ui';

const PATHS: Record<ChatIconName, string> = {
  agent: 'M7 8h10a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-5a3 3 0 0 1 3-3M12 8V4M9 13v1M15 13v1',
  alert: 'M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M12 7.5v5M12 16v.5',
  chat: 'M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-5l-5 4v-4a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4M8 9h8M8 12.5h5',
  check: 'M5 13l4.5 4.5L19 7',
  close: 'M6 6l12 12M18 6L6 18',
  compose: 'M11 5H7a3 3 0 0 0-3 3v9a3 3 0 0 0 3 3h9a3 3 0 0 0 3-3v-4M10 14l.7-3.2 7-7a1.8 1.8 0 0 1 2.5 2.5l-7 7z',
  copy: 'M6 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2M9 6a2 2 0 0 1 2-2h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2',
  down: 'M12 5v14M6 13l6 6 6-6',
  edit: 'M4 20l1-5L15.5 4.5a2.8 2.8 0 0 1 4 4L9 19zM14 6l4 4',
  expand: 'M7 10l5 5 5-5',
  file: 'M13 3H8a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h9a2 2 0 0 0 2-2V9zv6h6',
  history: 'M4 9a8.3 8.3 0 1 1-.2 5M3.5 4v5h5M12 8v4.5l3 1.8',
  next: 'M10 6l6 6-6 6',
  plus: 'M12 5v14M5 12h14',
  previous: 'M14 6l-6 6 6 6',
  redo: 'M19 9a7.5 7.5 0 1 0 .5 4M20 4v5h-5',
  stop: 'M7 7h10v10H7z',
  thumb: 'M8 11l4-7c2 0 2.5 1.5 2 3l-.7 3H18a2 2 0 0 1 2 2.4l-1.2 6a2 2 0 0 1-2 1.6H4v-9h4v9',
  tool: 'M13 3L5 14h6l-1 7 9-11h-6z',
  trash: 'M5 7h14M10 4h4M7 7l1 13h8l1-13',
  up: 'M12 19V5M6 11l6-6 6 6',
};

@Component({
  selector: 'sr-icon',
  imports: [NgComponentOutlet],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { '[attr.data-name]': 'name()', 'aria-hidden': 'true' },
  template: `
    @if (own(); as own) {
      <ng-container *ngComponentOutlet="own.type; inputs: own.inputs" />
    } @else {
      <svg viewBox="0 0 24 24"><path [attr.d]="paths[name()]" /></svg>
    }
  `,
  styles: `
    :host {
      display: inline-flex;
      flex: none;
    }
    :host([data-name='stop']) svg {
      fill: currentColor;
    }
    :host([data-name='next']:dir(rtl)),
    :host([data-name='previous']:dir(rtl)) {
      scale: -1 1;
    }
    svg {
      width: 1.15em;
      height: 1.15em;
      fill: none;
      stroke: currentColor;
      stroke-width: 1.8;
      stroke-linecap: round;
      stroke-linejoin: round;
    }
  `,
})
export class Icon {
  readonly name = input.required<ChatIconName>();

  protected readonly paths = PATHS;
  private readonly icons = injectChatUi().config.icons;
  protected readonly own = computed(() => {
    const type = this.icons?.[this.name()];
    const takesName = type && reflectComponentType(type)?.inputs.some(({ templateName }) => templateName === 'name');
    return type && { type, inputs: takesName ? { name: this.name() } : {} };
  });
}
