import { isSignal } from '@angular/core';
import { type PageDescription, StreamResourceError } from 'stream-resource';
import { describe, writeJson } from 'stream-resource/internal';
import type { PageTool } from './tool';

/** A tool, with what the model is told of it. */
export type Offer = PageDescription['tools'][number] & { tool: PageTool };

export interface Fact {
  description: string;
  /** Data, or a Signal of it. */
  value: unknown;
}

/** About 25,000 tokens, which every model call of a run would pay for. */
const MAX_CHARS = 100_000;

/** What a run is told of the page. Throws a `usage` or `limit` error that names the part at fault. */
export function describePage(offers: readonly Offer[], facts: readonly Fact[], browserTools: object): PageDescription {
  const tools = offers.map(({ tool: _, ...offered }, at) => {
    const { name, description } = offered;
    const twin = offers.slice(0, at).find((other) => other.name === name);
    if (!twin && !Object.hasOwn(browserTools, name)) return offered;
    const both = `${twin ? `"${twin.description}"` : 'one of browserTools'} and "${description}"`;
    throw new StreamResourceError('usage', `Two tools on the page are named "${name}": ${both}. Rename one.`, {
      reason: 'page',
    });
  });
  const context = facts.flatMap((fact) => {
    const value = textOf(fact);
    return value === undefined ? [] : { description: fact.description, value };
  });
  const page = { tools, context };
  checkSize(page);
  return page;
}

function textOf({ description, value: given }: Fact): string | undefined {
  try {
    const value = isSignal(given) ? given() : given;
    if (value === undefined || typeof value === 'string') return value;
    JSON.stringify(value, refuseLoss);
    return writeJson(value);
  } catch (cause) {
    const message = `The page context "${description}" is not JSON: ${describe(cause)}.`;
    throw new StreamResourceError('usage', message, { cause, reason: 'page' });
  }
}

/** JSON would write these as `{}` or leave them out, and so tell the model that nothing is there. */
function refuseLoss(_key: string, part: unknown): unknown {
  const isLost = typeof part === 'function' || part instanceof Map || part instanceof Set || part instanceof Promise;
  if (isLost) throw new TypeError(`it holds a ${part.constructor.name}, where plain objects and arrays are needed`);
  return part;
}

function checkSize(page: PageDescription): void {
  const sizeOf = (part: object): number => JSON.stringify(part).length;
  if (sizeOf(page) <= MAX_CHARS) return;
  const [largest] = [...page.tools, ...page.context].sort((a, b) => sizeOf(b) - sizeOf(a));
  const name = 'name' in largest! ? largest.name : largest!.description;
  const message = `The page's context and tools are ${sizeOf(page)} characters as JSON, and the limit is ${MAX_CHARS}. The largest is "${name}".`;
  throw new StreamResourceError('limit', message);
}
