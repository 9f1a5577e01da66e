import {
  afterEveryRender,
  ChangeDetectionStrategy,
  Component,
  effect,
  ErrorHandler,
  inject,
  InjectionToken,
  input,
  reflectComponentType,
  type Signal,
  signal,
  TemplateRef,
  type Type,
  untracked,
  viewChild,
  ViewContainerRef,
  type ViewRef,
} from '@angular/core';
import { injectLabels } from '../shared/chat-ui';
import type { Values } from '../shared/values';
import type { CustomView } from './find-view';

/** Whether this part of the conversation is on screen, or near it. */
export const IS_IN_VIEW = /* @__PURE__ */ new InjectionToken<Signal<boolean>>('is in view');

interface Mounted {
  readonly source: CustomView;
  readonly view: ViewRef;
  update(context: Values, inputs: Values): void;
}

/**
 * An app's own view, and this element's content in its place if it throws. An error in Angular's own pass would end
 * that pass for the whole page, so the view is detached from it and checked here.
 */
@Component({
  selector: 'sr-guarded-view',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <ng-container #outlet />
    @if (hasFailed()) {
      <p class="sr-note">{{ labels().viewFailed }}</p>
      <ng-content />
    }
  `,
  styles: `
    :host {
      display: block;
    }
    p {
      margin-bottom: 0.4em;
    }
  `,
})
export class GuardedView {
  readonly view = input.required<CustomView>();
  /** For a template. */
  readonly context = input.required<Values>();
  /** For a component. */
  readonly inputs = input<Values>({});

  protected readonly labels = injectLabels();
  readonly hasFailed = signal(false);

  private readonly outlet = viewChild('outlet', { read: ViewContainerRef });
  private readonly errors = inject(ErrorHandler);
  private mounted: Mounted | undefined;
  private hasReported = false;

  constructor() {
    // New values get a new try, since a view may fail only on arguments that are not whole yet.
    effect(() => {
      const [outlet, source, context, inputs] = [this.outlet(), this.view(), this.context(), this.inputs()];
      if (outlet) untracked(() => this.guard(() => this.show(outlet, source, context, inputs)));
    });
    const isInView = inject(IS_IN_VIEW, { optional: true });
    afterEveryRender(() => {
      if (isInView?.() ?? true) this.guard(() => this.mounted?.view.detectChanges());
    });
  }

  private show(outlet: ViewContainerRef, source: CustomView, context: Values, inputs: Values): void {
    if (this.mounted?.source !== source) {
      outlet.clear();
      this.mounted = source instanceof TemplateRef ? mountTemplate(outlet, source) : mountComponent(outlet, source);
      this.mounted.view.detach();
    }
    this.mounted.update(context, inputs);
    this.mounted.view.detectChanges();
    this.hasFailed.set(false);
  }

  private guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.mounted = undefined;
      this.outlet()?.clear();
      this.hasFailed.set(true);
      if (!this.hasReported) this.errors.handleError(error);
      this.hasReported = true;
    }
  }
}

function mountTemplate(outlet: ViewContainerRef, source: TemplateRef<unknown>): Mounted {
  const shared: Values = {};
  return {
    source,
    view: outlet.createEmbeddedView(source, shared),
    update: (context) => Object.assign(shared, context),
  };
}

function mountComponent(outlet: ViewContainerRef, source: Type<unknown>): Mounted {
  const component = outlet.createComponent(source);
  const declared = reflectComponentType(source)!.inputs.map(({ templateName }) => templateName);
  const given = new Set<string>();
  return {
    source,
    view: component.hostView,
    update(_context, inputs) {
      for (const name of declared) if (Object.hasOwn(inputs, name)) given.add(name);
      // One that was never given keeps its default.
      for (const name of given) component.setInput(name, inputs[name]);
    },
  };
}
