/** Sets an entry as the map's newest, and drops the oldest if there are more than `max`. Gives the value. */
export function keepAsNewest<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, max: number): Value {
  map.delete(key);
  map.set(key, value);
  for (const oldest of map.keys()) {
    if (map.size <= max) break;
    map.delete(oldest);
  }
  return value;
}
