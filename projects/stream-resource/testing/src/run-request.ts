// What a test reads of a run's request.
import { type PageDescription, type RunBody, ɵisRecord, ɵparseJson } from 'stream-resource';

export function resumeIn({ command }: RunBody): unknown {
  const answers = ɵisRecord(command?.resume) ? Object.values(command.resume) : [];
  return answers.length === 1 ? answers[0] : command?.resume;
}

export function pageIn({ context }: RunBody): { pageContext: Record<string, unknown>; pageTools: string[] } {
  const page = context?.['page'] as Partial<PageDescription> | undefined;
  const facts = page?.context?.map(({ description, value }) => {
    const parsed = value && ɵparseJson(value);
    return [description, parsed === undefined ? value : parsed];
  });
  return { pageContext: Object.fromEntries(facts ?? []), pageTools: page?.tools?.map(({ name }) => name) ?? [] };
}
