// The parts of AG-UI 1.0 that are read here. The tests hold them against the schemas of @ag-ui/core.

export type Json = Record<string, unknown>;

/** An event of any type. Servers write `null` for an absent field, and none is trusted to be there. */
export interface WireEvent extends Json {
  type: string;
}

export function textIn(value: unknown): string | undefined {
  return typeof value === 'string' && value ? value : undefined;
}

export function recordIn(value: unknown): Json | undefined {
  return typeof value === 'object' && value && !Array.isArray(value) ? (value as Json) : undefined;
}

export function recordsIn(value: unknown): Json[] {
  return [value].flat().filter(recordIn) as Json[];
}
