import { ChangeDetectionStrategy, Component, computed, input, output } from '@angular/core';
import { imageSource } from '../shared/addresses';
import { injectChatUi } from '../shared/chat-ui';
import { readAttachment } from '../shared/content';
import { Press } from '../shared/events';
import { Icon } from '../shared/icon';
import { IconButton } from '../shared/icon-button';
import type { ComposerFile } from './draft';

@Component({
  selector: 'sr-draft-files',
  imports: [Icon, IconButton, Press],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <ul class="sr-list sr-row" [attr.aria-label]="ui.labels().attachments">
      @for (item of items(); track item.file.id) {
        <li>
          @if (item.preview) {
            <img alt="" referrerpolicy="no-referrer" [src]="item.preview" />
          } @else {
            <sr-icon name="file" [class.sr-pulse]="!item.file.block" />
          }
          <span class="name sr-truncate">{{ item.file.name }}</span>
          @if (!item.file.block) {
            <span class="state">{{ ui.labels().uploading }}</span>
          }
          <button
            srIcon="close"
            [label]="ui.labels().removeFile(item.file.name)"
            (srPress)="removed.emit(item.file)"
          ></button>
        </li>
      }
    </ul>
  `,
  styles: `
    ul {
      max-height: 20vh;
      padding: 0.25em 0.25em 0.5em;
      overflow-y: auto;
    }
    li {
      display: flex;
      align-items: center;
      gap: 0.5em;
      box-sizing: border-box;
      max-width: min(100%, 20em);
      min-height: 3em;
      padding-inline: 0.4em 0.2em;
      border: 1px solid var(--sr-border);
      border-radius: var(--sr-radius);
      background: var(--sr-surface);
      font-size: 0.875em;
    }
    img {
      width: 2.2em;
      height: 2.2em;
      border-radius: calc(var(--sr-radius) / 2);
      object-fit: cover;
    }
    li > sr-icon {
      margin-inline-start: 0.4em;
    }
    .state {
      color: var(--sr-muted);
    }
  `,
})
export class ComposerFiles {
  readonly files = input.required<readonly ComposerFile[]>();
  readonly removed = output<ComposerFile>();

  protected readonly ui = injectChatUi();
  protected readonly items = computed(() =>
    this.files().map((file) => {
      const { isImage, address = '' } = readAttachment(file.block ?? {});
      return { file, preview: isImage ? imageSource(address, this.ui.imageOrigins) : undefined };
    }),
  );
}
