/** What a run is told of the page, by `pageTool()` and `pageContext()`. */
export interface PageDescription {
  /** `parameters` is a JSON Schema. */
  tools: { name: string; description: string; parameters: Record<string, unknown> }[];
  /** `value` is a string as the app gave it, or else JSON text. */
  context: { description: string; value: string }[];
}
