import type { Signal } from '@angular/core';
import {
  type Connect,
  lacks,
  ListBinding,
  type ListOptions,
  type ListRef,
  type ListSource,
  missingRoute,
  PageReader,
} from 'stream-resource/internal/client';
import { isRecord } from 'stream-resource/internal';

/** An assistant: a graph with a configuration. */
export interface AssistantSummary {
  /** For the `assistantId` of `streamResource()`. */
  id: string;
  /** The graph's name in `langgraph.json`. */
  graphId: string;
  /** Its name, or else its graph's. */
  name: string;
  /** `''` if it has none. */
  description: string;
  metadata: Record<string, unknown>;
}

/** Options of `assistantsResource()`. The default `pageSize` is 50. */
export interface AssistantsResourceOptions extends ListOptions {
  /** Lists only the assistants of this graph. A change starts the list over. */
  graphId?: string | Signal<string | null | undefined>;
  /** Lists only assistants whose metadata holds these values. A change starts the list over. */
  metadata?: Record<string, unknown> | Signal<Record<string, unknown> | undefined>;
}

/** A list of assistants. */
export interface AssistantsResourceRef extends ListRef<AssistantSummary> {
  /** The same signal as `value`. */
  readonly assistants: Signal<AssistantSummary[]>;
}

interface Query {
  graphId: string | null | undefined;
  metadata: Record<string, unknown> | undefined;
}

const NAME = 'assistantsResource';
const PATH = '/assistants/search';

/**
 * Lists the server's assistants by name, for a picker. Call it in an injection context.
 *
 * ```ts
 * readonly list = assistantsResource({ graphId: 'chat' });
 * ```
 */
export function assistantsResource(options: AssistantsResourceOptions = {}): AssistantsResourceRef {
  const ref = new ListBinding<AssistantSummary, Query, ListSource<AssistantSummary>>({
    name: NAME,
    options,
    defaultPageSize: 50,
    query: { graphId: options.graphId, metadata: options.metadata },
    createSource,
  }).open();
  return { ...ref, assistants: ref.value };
}

function createSource({ graphId, metadata }: Query, connect: Connect): ListSource<AssistantSummary> {
  const keyOf = ({ id }: AssistantSummary): string => id;
  const query = { graph_id: graphId || undefined, metadata, sort_by: 'name', sort_order: 'asc' };
  const reader = new PageReader<AssistantSummary>();
  return {
    keyOf,
    load: async (request) => {
      const { size, signal } = request;
      const fetch = async (offset: number, limit: number): Promise<unknown> =>
        connect(signal).requestJson?.({ method: 'POST', path: PATH, body: { ...query, offset, limit }, signal }) ??
        lacks('requestJson', NAME);
      const { items, isCut } = await reader
        .read({ fetch, parse, keyOf }, request)
        .catch(missingRoute('search for assistants', `POST ${PATH}`));
      // The JS server does not sort them.
      return { items: items.slice(0, size).sort((a, b) => a.name.localeCompare(b.name)), isCut };
    },
  };
}

function parse(row: Record<string, unknown>): AssistantSummary | undefined {
  const [id, graphId, name, description] = ['assistant_id', 'graph_id', 'name', 'description'].map((field) =>
    typeof row[field] === 'string' ? row[field] : '',
  ) as [string, string, string, string];
  const metadata = isRecord(row['metadata']) ? row['metadata'] : {};
  return id ? { id, graphId, name: name || graphId, description, metadata } : undefined;
}
