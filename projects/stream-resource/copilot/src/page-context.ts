import { assertInInjectionContext } from '@angular/core';
import { type Agent, whileAlive } from './registration';

/**
 * Tells the agent what the user sees, for as long as the calling component lives. Call it in an injection context.
 *
 * ```ts
 * pageContext(agent, 'Selected orders', this.selected);
 * ```
 *
 * @param agent A ref, or a Signal of one, such as a required `input()`.
 * @param value JSON data or a Signal of it, which is read for each run. While it is `undefined`, it is left out.
 */
export function pageContext(agent: Agent, description: string, value: unknown): void {
  assertInInjectionContext(pageContext);
  whileAlive(agent, (page) => page.addFact({ description, value }));
}
