import { ChangeDetectionStrategy, Component, computed, DOCUMENT, inject, input, signal } from '@angular/core';
import type { ContentBlock } from 'stream-resource';
import { imageSource, linkTarget } from './addresses';
import { injectChatUi } from './chat-ui';
import { readAttachment } from './content';
import { Icon } from './icon';

@Component({
  selector: 'sr-attachments',
  imports: [Icon],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'sr-row' },
  template: `
    @for (item of items(); track $index) {
      @if (item.src && !broken().includes(item.src)) {
        <img
          loading="lazy"
          referrerpolicy="no-referrer"
          [alt]="item.name"
          [src]="item.src"
          (error)="broken.set(broken().concat(item.src))"
        />
      } @else if (item.href) {
        <a class="sr-button" target="_blank" rel="noopener noreferrer" [href]="item.href">
          <sr-icon name="file" /><span class="sr-truncate">{{ item.name }}</span>
        </a>
      } @else {
        <button
          type="button"
          class="sr-button"
          [attr.aria-label]="ui.labels().download(item.name)"
          [attr.aria-disabled]="!item.inline"
          (click)="item.inline && download(item.name, item.inline)"
        >
          <sr-icon name="file" /><span class="sr-truncate">{{ item.name }}</span>
        </button>
      }
    }
  `,
  styles: `
    :host {
      align-items: end;
    }
    img {
      max-width: min(100%, 20em);
      max-height: 14em;
      border-radius: var(--sr-radius);
      box-shadow: 0 0 0 1px var(--sr-border);
    }
    .sr-button {
      padding-block: 0.6em;
      border-radius: var(--sr-radius);
    }
  `,
})
export class Attachments {
  readonly blocks = input.required<readonly ContentBlock[]>();

  protected readonly ui = injectChatUi();
  private readonly document = inject(DOCUMENT);

  /** An image that fails to load shows as a file. */
  protected readonly broken = signal<string[]>([]);
  protected readonly items = computed(() =>
    this.blocks().map((block) => {
      const { isImage, name, address = '' } = readAttachment(block);
      const isInline = address.startsWith('data:');
      return {
        name: name ?? (isImage ? this.ui.labels().image : this.ui.labels().file),
        src: isImage ? imageSource(address, this.ui.imageOrigins) : undefined,
        href: isInline ? undefined : linkTarget(address),
        inline: isInline ? address : undefined,
      };
    }),
  );

  /** Saved and never opened, since an HTML or SVG file could run a script. */
  protected download(name: string, address: string): void {
    Object.assign(this.document.createElement('a'), { download: name, href: address }).click();
  }
}
