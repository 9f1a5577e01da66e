import { inject, Injectable, InjectionToken, type Signal } from '@angular/core';
import { toText } from '../shared/values';

/** Keeps forms while their card is away, as it is from an answer until that fails to send. */
export class KeptForms {
  readonly #forms = new Map<string, unknown>();

  /** A server may use an interrupt's id again for the next question, so the key holds the question too. */
  get<Form>(question: unknown[], create: () => Form): Form {
    const key = toText(question);
    if (!this.#forms.has(key)) this.#forms.set(key, create());
    return this.#forms.get(key) as Form;
  }
}

/** The forms of the open thread, inside `<sr-interrupts>`. */
export const KEPT_FORMS = /* @__PURE__ */ new InjectionToken<Signal<KeptForms>>('kept forms');

/** A card that stands alone knows no thread, so its forms last as long as the object that it shows. */
@Injectable({ providedIn: 'root' })
class LoneForms {
  readonly #byQuestion = new WeakMap<object, KeptForms>();

  of(question: object): KeptForms {
    if (!this.#byQuestion.has(question)) this.#byQuestion.set(question, new KeptForms());
    return this.#byQuestion.get(question)!;
  }
}

export function injectKeptForms(): (question: object) => KeptForms {
  const [ofThread, lone] = [inject(KEPT_FORMS, { optional: true }), inject(LoneForms)];
  return (question) => ofThread?.() ?? lone.of(question);
}
