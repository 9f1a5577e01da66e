// How a user's message carries text files and the names of its images. It is stored data: later releases must read it.
// OpenAI refuses a block with a field that it does not know, so neither kind of block can have a `filename`.
import { asString, type ContentBlock, isRecord, parseJson, type Values } from 'stream-resource/internal';
import { fingerprint } from './fingerprint';

const TEXT_FILE_START = /^<attached_file name=("(?:[^"\\\n]|\\.)*")>\n/;
const TEXT_FILE_END = '\n</attached_file>';
/** With its length, this much of the end of a `data:` URL tells one image from another. */
const HASHED_CHARACTERS = 2000;

/** A text block is the one form of a text file that every provider takes. The tags give the model its name. */
export function textFileBlock(name: string, text: string): ContentBlock {
  return { type: 'text', text: `<attached_file name=${JSON.stringify(name)}>\n${text}${TEXT_FILE_END}` };
}

/** The file in a block that `textFileBlock()` made, or `undefined` for any other block. */
export function textFileIn(block: unknown): { name: string; text: string } | undefined {
  const whole = (isRecord(block) && asString(block['text'])) || '';
  const start = TEXT_FILE_START.exec(whole);
  const name = start && whole.endsWith(TEXT_FILE_END) && asString(parseJson(start[1]!));
  return name ? { name, text: whole.slice(start[0].length, -TEXT_FILE_END.length) } : undefined;
}

/** The fields that give a message the names of its `image_url` blocks. No provider is sent them. */
export function imageNameFields(files: readonly { name: string; block: ContentBlock }[]): Values {
  const names = files.filter(({ block }) => block['image_url']).map(({ name, block }) => [imageKey(block), name]);
  return names.length ? { additional_kwargs: { filenames: Object.fromEntries(names) } } : {};
}

/** The name of a text file or an image of this message. Other kinds of block have a field for their name. */
export function fileNameOf(block: ContentBlock, message?: { additional_kwargs?: unknown }): string | undefined {
  const names = isRecord(message?.additional_kwargs) && message.additional_kwargs['filenames'];
  return block['image_url'] && isRecord(names) ? asString(names[imageKey(block)]) : textFileIn(block)?.name;
}

/** Made of the image and not of its position, since an edit may remove the image before it. */
function imageKey({ image_url: image }: ContentBlock): string {
  const url = String(isRecord(image) ? image['url'] : image);
  return `${url.length}-${fingerprint(url.slice(-HASHED_CHARACTERS))}`;
}
