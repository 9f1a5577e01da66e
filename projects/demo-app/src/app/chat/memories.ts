import { ChangeDetectionStrategy, Component } from '@angular/core';
import { storeResource } from 'stream-resource/store';
import { ErrorWords } from 'stream-resource/ui';
import { isFirstClick } from '../ui/first-click';
import { Icon } from '../ui/icon';

/** What the agent knows of the user in every thread. */
@Component({
  selector: 'app-memories',
  imports: [ErrorWords, Icon],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './memories.html',
  styles: `
    [popover] {
      inset: 7rem 1rem auto auto;
      width: min(24rem, 100vw - 2rem);
      max-height: calc(100dvh - 10rem);
      color: inherit;
      box-shadow: 0 8px 30px #0003;
    }
    [popover]:not(:popover-open) {
      display: none;
    }
    li + li {
      border-top: 1px solid var(--line);
    }
    li {
      padding-block: 0.2rem;
    }
    @media (width < 48rem) {
      [popover] {
        top: 9rem;
      }
    }
  `,
})
export class Memories {
  protected readonly memories = storeResource<{ text?: string }>({ namespace: ['memories'] });
  protected readonly isFirstClick = isFirstClick;

  protected async add(box: HTMLInputElement): Promise<void> {
    const text = box.value.trim();
    if (!text) return;
    box.value = '';
    const isStored = await this.memories.put(crypto.randomUUID(), { text });
    if (!isStored) box.value ||= text;
  }
}
