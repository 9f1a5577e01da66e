import { ChangeDetectionStrategy, Component, input } from '@angular/core';
import { Markdown } from 'stream-resource/ui';
import type { ResearchState } from './research-agent';

@Component({
  selector: 'app-research-results',
  imports: [Markdown],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './research-results.html',
  styles: `
    :host {
      display: flex;
      flex-wrap: wrap;
      gap: 0.75rem;
    }
    section {
      flex: 1 1 14rem;
    }
    .wide {
      flex-basis: 100%;
    }
    h3 {
      color: var(--muted);
      font-size: 0.75rem;
      letter-spacing: 0.05em;
      text-transform: uppercase;
    }
    ol,
    ul {
      display: grid;
      gap: 0.35rem;
      margin: 0;
      padding-left: 1.2rem;
      font-size: 0.875rem;
    }
    .muted {
      list-style: none;
      margin-left: -1.2rem;
    }
  `,
})
export class ResearchResults {
  readonly state = input.required<ResearchState>();
}
