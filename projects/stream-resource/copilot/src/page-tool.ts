import { assertInInjectionContext } from '@angular/core';
import { StreamResourceError } from 'stream-resource';
import { type Agent, whileAlive } from './registration';
import type { PageTool } from './tool';
import { parametersOf } from './tool-schema';

/**
 * Offers the agent a tool for as long as the calling component lives. Call it in an injection context.
 *
 * ```ts
 * pageTool(agent, {
 *   name: 'delete_order',
 *   description: 'Deletes an order.',
 *   inputSchema: z.object({ id: z.string() }),
 *   confirm: true,
 *   execute: ({ id }) => this.orders.delete(id),
 * });
 * ```
 *
 * @param agent A ref, or a Signal of one, such as a required `input()`.
 */
export function pageTool<Args = Record<string, unknown>>(agent: Agent, tool: PageTool<Args>): void {
  assertInInjectionContext(pageTool);
  const { name, description } = tool;
  if (!/^[\w-]{1,64}$/.test(name ?? '')) {
    throw new StreamResourceError('usage', `"${name}" cannot name a tool. Use up to 64 letters, digits, _ and -.`);
  }
  const offer = { tool: tool as PageTool, name, description, parameters: parametersOf(tool as PageTool) };
  whileAlive(agent, (page) => page.addTool(offer));
}
