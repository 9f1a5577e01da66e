import type { ContentBlock } from 'stream-resource';

/** What the large model providers all read. */
export const DEFAULT_ACCEPT = 'image/png,image/jpeg,image/gif,image/webp,application/pdf';
export const DEFAULT_MAX_FILE_BYTES = 5_000_000;
export const MAX_FILES = 10;

/** As a file input reads `accept`. It checks only what is picked, and only as a hint. */
export function isAccepted({ name, type }: File, accept: string): boolean {
  return accept
    .toLowerCase()
    .split(',')
    .map((rule) => rule.trim())
    .some((rule) => {
      if (rule.startsWith('.')) return name.toLowerCase().endsWith(rule);
      return rule === '*/*' || (rule.endsWith('/*') ? type.startsWith(rule.slice(0, -1)) : !!rule && type === rule);
    });
}

/** In the one spelling that LangChain reads in both JS and Python. */
export async function readInline(file: File): Promise<ContentBlock> {
  const reader = new FileReader();
  await new Promise((resolve, reject) =>
    Object.assign(reader, { onload: resolve, onerror: reject }).readAsDataURL(file),
  );
  const address = String(reader.result);
  return {
    type: /^(image|audio)\//.exec(file.type)?.[1] ?? 'file',
    source_type: 'base64',
    mime_type: file.type || 'application/octet-stream',
    data: address.slice(address.indexOf(',') + 1),
    metadata: { filename: file.name },
  };
}
