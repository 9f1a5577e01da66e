/** Adds an item to the group under `key`, or takes it out. No empty group stays. */
export function setMember<Item>(groups: Map<string, Set<Item>>, key: string, item: Item, isMember = true): void {
  const group = groups.get(key);
  if (isMember) groups.set(key, (group ?? new Set<Item>()).add(item));
  else if (group?.delete(item) && !group.size) groups.delete(key);
}

export function addToGroup<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}
