import type { ContentBlock } from 'stream-resource';
import { textFileBlock } from 'stream-resource/internal/client';

/** The name decides: Windows calls a CSV file `application/vnd.ms-excel`, and a TypeScript file `video/mp2t`. */
const TEXT_FILES =
  'text/*,.txt,.text,.log,.csv,.tsv,.md,.markdown,.mdx,.rst,.tex,.srt,.vtt,.json,.jsonl,.ndjson,.xml,.yaml,.yml,' +
  '.toml,.ini,.cfg,.conf,.properties,.html,.htm,.css,.scss,.less,.js,.mjs,.cjs,.jsx,.ts,.mts,.cts,.tsx,.vue,.svelte,' +
  '.py,.rb,.php,.java,.kt,.scala,.cs,.go,.rs,.c,.h,.cc,.cpp,.hpp,.swift,.dart,.lua,.pl,.r,.sql,.graphql,.proto,.tf,' +
  '.sh,.ps1,.bat,.diff,.patch';

/** What the large model providers all read. */
export const DEFAULT_ACCEPT = /* @__PURE__ */ 'image/png,image/jpeg,image/gif,image/webp,application/pdf,'.concat(
  TEXT_FILES,
);
export const DEFAULT_MAX_FILE_BYTES = 5_000_000;
/** A message that overflows the model's context fails every later turn of its thread too. */
export const DEFAULT_MAX_TEXT_BYTES = 200_000;
export const MAX_FILES = 10;

/** How each format starts, in base64. */
const IMAGE_STARTS = { 'image/png': 'iVBORw0KGg', 'image/jpeg': '/9j/', 'image/gif': 'R0lGOD', 'image/webp': 'UklGR' };

/** A file is named as text, but cannot be read as that. */
export class NotText extends Error {
  constructor(readonly label: 'fileNotUtf8' | 'fileHasNul') {
    super(label);
  }
}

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

export function isTextFile(file: File): boolean {
  return isAccepted(file, TEXT_FILES);
}

/** The file as a block that LangChain's provider packages pass on, in both JS and Python. */
export async function readInline(file: File): Promise<ContentBlock> {
  if (isTextFile(file)) return textFileBlock(file.name, await readText(file));
  const address = String(await read(file, 'readAsDataURL'));
  const data = address.slice(address.indexOf(',') + 1);
  if (file.type.startsWith('image/')) {
    // A browser goes by the name, but Anthropic refuses a WebP image that was saved as `photo.jpg` and sent as a JPEG.
    const type = Object.entries(IMAGE_STARTS).find(([, start]) => data.startsWith(start))?.[0] ?? file.type;
    return { type: 'image_url', image_url: { url: `data:${type};base64,${data}` } };
  }
  return {
    type: file.type.startsWith('audio/') ? 'audio' : 'file',
    source_type: 'base64',
    mime_type: file.type || 'application/octet-stream',
    data,
    // Python reads the first name, and JS the second.
    filename: file.name,
    metadata: { filename: file.name },
  };
}

async function readText(file: File): Promise<string> {
  const bytes = (await read(file, 'readAsArrayBuffer')) as ArrayBuffer;
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new NotText('fileNotUtf8');
  }
  // Postgres cannot store a NUL, so the server would fail the run.
  if (text.includes('\0')) throw new NotText('fileHasNul');
  return text;
}

/** jsdom, in which apps run their tests, has no `File.arrayBuffer()`. */
function read(file: File, method: 'readAsArrayBuffer' | 'readAsDataURL'): Promise<FileReader['result']> {
  const reader = new FileReader();
  return new Promise((resolve, reject) =>
    Object.assign(reader, { onload: () => resolve(reader.result), onerror: reject })[method](file),
  );
}
