import { asString, isRecord, toList, type Values } from 'stream-resource/internal';

/** A component that the graph has asked for. */
export interface Card {
  id: string;
  name: string;
  props: Values;
  messageId: string | undefined;
  /** Its last write was a merge, which does not repeat the owning message. */
  isMerge: boolean;
}

/** A push, or without a card a removal. */
export interface UiWrite {
  id: string;
  card?: Card;
}

/** Reads what `typedUi()` and `push_ui_message()` write, and skips anything else. */
export function uiWritesIn(raw: unknown): UiWrite[] {
  return toList(raw).filter(isRecord).flatMap(toWrite);
}

export function applyWrite(old: Card | undefined, { card }: UiWrite): Card | undefined {
  if (!card?.isMerge || !old) return card;
  return { ...card, props: { ...old.props, ...card.props }, messageId: card.messageId ?? old.messageId };
}

/** A state without LangGraph's UI reducer holds the writes themselves, so they are folded here too. */
export function cardsIn(stored: unknown): Map<string, Card> {
  const cards = new Map<string, Card>();
  for (const write of uiWritesIn(stored)) {
    const card = applyWrite(cards.get(write.id), write);
    if (card) cards.set(write.id, card);
    else cards.delete(write.id);
  }
  return cards;
}

function toWrite(event: Values): UiWrite[] {
  const [id, name] = [asString(event['id']), asString(event['name'])];
  if (id && event['type'] === 'remove-ui') return [{ id }];
  const props = event['props'] ?? {};
  if (!id || !name || event['type'] !== 'ui' || !isRecord(props)) return [];
  const metadata = isRecord(event['metadata']) ? event['metadata'] : {};
  // Python's spelling, then that of JS.
  const messageId = asString(metadata['message_id']) ?? asString(metadata['id']);
  return [{ id, card: { id, name, props, messageId, isMerge: !!metadata['merge'] } }];
}
