/** A copy of JSON data with each text changed. `name` is that of the member which holds the text, or holds its list. */
export function mapStrings<Data>(data: Data, change: (text: string, name: string) => string): Data {
  function copyOf(value: unknown, name: string): unknown {
    if (typeof value === 'string') return change(value, name);
    if (Array.isArray(value)) return value.map((item) => copyOf(item, name));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copyOf(member, key)]));
  }
  // Only texts are replaced, and by texts.
  return copyOf(data, '') as Data;
}
