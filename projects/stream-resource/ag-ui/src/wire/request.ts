// The body of a run's request.
import { type BrowserToolDefinition, type ɵRunSpec, ɵfilterKeys, ɵisRecord } from 'stream-resource';
import { asText, pairResults, turnStart } from './messages';
import type { Message, Values } from './types';

export interface RequestParts {
  threadId: string;
  runId: string;
  messages: readonly Message[];
  state: unknown;
  resume?: Values[];
  command?: Values;
  tools: Readonly<Record<string, unknown>>;
  settings: Pick<ɵRunSpec, 'config' | 'context' | 'metadata'>;
  forwardedProps: object | undefined;
}

const NO_RESULT = 'This tool call was cancelled before it returned a result.';

export function requestBody(parts: RequestParts): Values {
  const { threadId, runId, state, resume, command, settings } = parts;
  const messages = parts.messages.filter(({ role }) => role !== 'activity');
  const isAnswer = !!command || !!resume?.some(({ status }) => status === 'resolved');
  const paused = isAnswer ? turnStart(messages) : Infinity;
  const own = { config: settings.config, metadata: settings.metadata, command };
  return {
    threadId,
    runId,
    // Providers refuse a call without a result. Those that an answer lets run are about to get theirs.
    messages: pairResults(messages, ({ id }, at) =>
      at < paused ? { id: `closed-${messages[at]!.id}-${id}`, content: NO_RESULT, error: NO_RESULT } : undefined,
    ),
    state,
    tools: Object.entries(parts.tools).map(([name, tool]) => toolOf(name, tool)),
    context: contextOf(settings.context ?? {}),
    forwardedProps: { ...parts.forwardedProps, ...ɵfilterKeys(own, (_, value) => hasFields(value)) },
    resume,
  };
}

function toolOf(name: string, tool: unknown): Values {
  const { description = '', inputSchema } = tool as Partial<BrowserToolDefinition>;
  return { name, description, parameters: inputSchema ?? { type: 'object', properties: {} } };
}

/** Each key describes its value. A list is taken to be in the protocol's form. */
function contextOf(context: object): Values[] {
  return Object.entries(context).flatMap(([key, value]: [string, unknown]) => {
    const entry = /^\d+$/.test(key) && ɵisRecord(value) && 'description' in value ? value : { description: key, value };
    return entry['value'] === undefined
      ? []
      : { description: asText(entry['description']), value: asText(entry['value']) };
  });
}

function hasFields(value: unknown): boolean {
  return (
    ɵisRecord(value) &&
    Object.values(value).some((field) => (!ɵisRecord(field) ? field !== undefined : Object.keys(field).length))
  );
}
