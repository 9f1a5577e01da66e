import { ChangeDetectionStrategy, Component, input } from '@angular/core';
import type { ChatIconName } from 'stream-resource/ui/config';
import { Icon } from './icon';

@Component({
  selector: 'button[srIcon]',
  imports: [Icon],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { type: 'button', class: 'sr-button sr-icon-button', '[attr.aria-label]': 'label()', '[title]': 'label()' },
  template: `<sr-icon [name]="srIcon()" />`,
})
export class IconButton {
  readonly srIcon = input.required<ChatIconName>();
  readonly label = input.required<string>();
}
