import { filterKeys, isRecord, type Values } from 'stream-resource/internal';
import { typeOf } from 'stream-resource/internal/client';

/** Input as Python takes it too: a removal needs a `content`, and a null in another field breaks the thread. */
export function withPythonMessages(values: Values | null, messagesKey: string): Values | null {
  const messages = values?.[messagesKey];
  if (!Array.isArray(messages)) return values;
  const clean = (message: Values): Values => ({
    ...(typeOf(message) === 'remove' && { content: '' }),
    ...filterKeys(message, (key, value) => value !== null || key === 'content'),
  });
  return { ...values, [messagesKey]: messages.map((message) => (isRecord(message) ? clean(message) : message)) };
}
