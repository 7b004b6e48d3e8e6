/**
 * @template Item
 * @param {Iterable<Item>} items
 * @param {(item: Item) => number} amount
 */
export function sumOf(items, amount) {
  let sum = 0;
  for (const item of items) sum += amount(item);
  return sum;
}

/**
 * At least 0.
 * @template Item
 * @param {Iterable<Item>} items
 * @param {(item: Item) => number} amount
 */
export function maxOf(items, amount) {
  let most = 0;
  for (const item of items) most = Math.max(most, amount(item));
  return most;
}

/**
 * @template Item
 * @param {Iterable<Item>} items
 * @param {(item: Item) => number} amount
 */
export function largestFirst(items, amount) {
  const weighed = [...items].map((item) => ({ item, amount: amount(item) }));
  return weighed.sort((left, right) => right.amount - left.amount).map(({ item }) => item);
}

/**
 * @template Item, Key
 * @param {Iterable<Item>} items
 * @param {(item: Item) => Key} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
