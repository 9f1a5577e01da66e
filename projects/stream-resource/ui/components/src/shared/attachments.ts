import { ChangeDetectionStrategy, Component, computed, DOCUMENT, inject, input, output, signal } from '@angular/core';
import type { BaseMessage, ContentBlock } from 'stream-resource';
import { textFileIn } from 'stream-resource/internal/client';
import { imageSource, linkTarget } from './addresses';
import { injectChatUi } from './chat-ui';
import { readAttachment } from './content';
import { Press } from './events';
import { Icon } from './icon';
import { IconButton } from './icon-button';

@Component({
  selector: 'sr-attachments',
  imports: [Icon, IconButton, Press],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'sr-row' },
  template: `
    @for (item of items(); track $index) {
      <div>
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
        @if (removable()) {
          <button
            srIcon="close"
            data-action="remove"
            [label]="ui.labels().removeFile(item.name)"
            (srPress)="removed.emit(item.block)"
          ></button>
        }
      </div>
    }
  `,
  styles: `
    :host {
      align-items: end;
    }
    div {
      display: flex;
      align-items: start;
      max-width: 100%;
    }
    div > :first-child {
      flex: 0 1 auto;
      min-width: 0;
    }
    img {
      max-width: 20em;
      max-height: 14em;
      border-radius: var(--sr-radius);
      box-shadow: 0 0 0 1px var(--sr-border);
    }
    .sr-button:first-child {
      padding-block: 0.6em;
      border-radius: var(--sr-radius);
    }
  `,
})
export class Attachments {
  readonly blocks = input.required<readonly ContentBlock[]>();
  /** Holds the names of its images. */
  readonly message = input<BaseMessage>();
  readonly removable = input(false);
  readonly removed = output<ContentBlock>();

  protected readonly ui = injectChatUi();
  private readonly document = inject(DOCUMENT);

  /** An image that fails to load shows as a file. */
  protected readonly broken = signal<string[]>([]);
  protected readonly items = computed(() =>
    this.blocks().map((block) => {
      const { isImage, name, address = textAddress(block) } = readAttachment(block, this.message());
      const isInline = address.startsWith('data:');
      return {
        block,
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

/** A text file as a `data:` URL, or `''` for any other block. */
function textAddress(block: ContentBlock): string {
  const text = textFileIn(block)?.text;
  // Half an emoji would make encodeURIComponent() throw.
  return text ? `data:application/octet-stream,${encodeURIComponent(text.replace(/\p{Cs}/gu, '\ufffd'))}` : '';
}
