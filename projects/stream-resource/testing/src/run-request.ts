// What a test reads of a run's request.
import type { PageDescription, RunBody } from 'stream-resource';
import { isRecord, parseJson } from 'stream-resource/internal';

export function resumeIn({ command }: RunBody): unknown {
  const answers = isRecord(command?.resume) ? Object.values(command.resume) : [];
  return answers.length === 1 ? answers[0] : command?.resume;
}

export function pageIn({ context }: RunBody): { pageContext: Record<string, unknown>; pageTools: string[] } {
  const page = context?.['page'] as Partial<PageDescription> | undefined;
  const facts = page?.context?.map(({ description, value }) => {
    const parsed = value && parseJson(value);
    return [description, parsed === undefined ? value : parsed];
  });
  return { pageContext: Object.fromEntries(facts ?? []), pageTools: page?.tools?.map(({ name }) => name) ?? [] };
}
