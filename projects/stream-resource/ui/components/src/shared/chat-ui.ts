import { isPlatformBrowser } from '@angular/common';
import {
  ChangeDetectionStrategy,
  Component,
  computed,
  createComponent,
  DestroyRef,
  EnvironmentInjector,
  ErrorHandler,
  inject,
  InjectionToken,
  isSignal,
  PLATFORM_ID,
  type Signal,
  signal,
  untracked,
  ViewEncapsulation,
} from '@angular/core';
import { type ChatUiConfig, type Highlighter, type MathRenderer, ɵCHAT_UI_CONFIG } from 'stream-resource/ui/config';
import { type ChatLabels, DEFAULT_CHAT_LABELS } from 'stream-resource/ui/labels';

interface Lazy<Value> {
  readonly value: Signal<Value | undefined>;
  /** Reads `value`, and starts the load if this is the first call. */
  readonly request: () => Value | undefined;
}

export interface ChatUi {
  readonly config: ChatUiConfig;
  readonly labels: Signal<ChatLabels>;
  readonly imageOrigins: readonly string[];
  readonly highlighter: Lazy<Highlighter>;
  readonly math: Lazy<MathRenderer>;
}

/** Carries the styles that all parts share, so that an app needs no stylesheet and holds them once. */
@Component({
  selector: 'sr-theme',
  template: '',
  styleUrl: './theme.css',
  encapsulation: ViewEncapsulation.None,
  changeDetection: ChangeDetectionStrategy.OnPush,
})
class Theme {}

const THEME = /* @__PURE__ */ new InjectionToken<unknown>('chat theme', {
  factory: () => {
    const theme = createComponent(Theme, { environmentInjector: inject(EnvironmentInjector) });
    inject(DestroyRef).onDestroy(() => theme.destroy());
    return theme;
  },
});

const uiByConfig = /* @__PURE__ */ new WeakMap<ChatUiConfig, ChatUi>();

export function injectChatUi(): ChatUi {
  inject(THEME);
  const config = inject(ɵCHAT_UI_CONFIG);
  const ui = uiByConfig.get(config) ?? createChatUi(config);
  uiByConfig.set(config, ui);
  return ui;
}

export function injectLabels(): Signal<ChatLabels> {
  return injectChatUi().labels;
}

function createChatUi(config: ChatUiConfig): ChatUi {
  const { labels, imageOrigins } = config;
  return {
    config,
    imageOrigins: imageOrigins ?? [],
    labels: computed(() => {
      const given = Object.entries((isSignal(labels) ? labels() : labels) ?? {});
      return { ...DEFAULT_CHAT_LABELS, ...Object.fromEntries(given.filter(([, label]) => label != null)) };
    }),
    highlighter: lazy(config.highlight),
    math: lazy(config.math),
  };
}

function lazy<Value>(load: (() => Promise<Value>) | undefined): Lazy<Value> {
  const errors = inject(ErrorHandler);
  const value = signal<Value | undefined>(undefined);
  let start = isPlatformBrowser(inject(PLATFORM_ID)) ? load : undefined;
  return {
    value,
    request() {
      if (start) void untracked(start).then(value.set, (error: unknown) => errors.handleError(error));
      start = undefined;
      return value();
    },
  };
}
