import { say, singleNode } from './parts.js';

/** Names the images of the prompt, as LangChain hands them to a provider's package. */
export const sees = singleNode(({ messages }) => {
  const images = messages.at(-1)?.contentBlocks.filter((block) => block.type === 'image') ?? [];
  return say(images.map(({ mimeType, data }) => `${mimeType} ${data}`).join(', '));
});
