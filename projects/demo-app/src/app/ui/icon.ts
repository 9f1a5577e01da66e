import { ChangeDetectionStrategy, Component, computed, input } from '@angular/core';

const PATHS = {
  agent: 'M5 9h14v10H5zM12 9V5M10 5h4M9 13v2M15 13v2',
  branch: 'M7 3v18M7 16c0-6 10-3 10-10M14 8l3-3 3 3',
  chat: 'M4 5h16v11H10l-4 4v-4H4z',
  close: 'M6 6l12 12M18 6L6 18',
  down: 'M12 5v14M6 13l6 6 6-6',
  edit: 'M4 20l1-5L16 4l4 4L9 19zM14 6l4 4',
  left: 'M14 6l-6 6 6 6',
  memory: 'M6 4h12v16l-6-4-6 4z',
  menu: 'M4 6h16M4 12h16M4 18h16',
  plus: 'M12 5v14M5 12h14',
  redo: 'M19 9a7.5 7.5 0 1 0 .5 4M20 4v5h-5',
  right: 'M10 6l6 6-6 6',
  search: 'M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5L20 20',
  stop: 'M5 5h14v14H5z',
  tool: 'M13 3L5 14h6l-1 7 9-11h-6z',
  trash: 'M5 7h14M10 4h4M7 7l1 13h8l1-13',
  up: 'M12 19V5M6 11l6-6 6 6',
};

export type IconName = keyof typeof PATHS;

@Component({
  selector: 'app-icon',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `<svg viewBox="0 0 24 24" aria-hidden="true"><path [attr.d]="path()" /></svg>`,
  styles: `
    :host {
      display: inline-flex;
      flex: none;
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
  readonly name = input.required<IconName>();
  protected readonly path = computed(() => PATHS[this.name()]);
}
