/**
 * A logged value as text, much as a browser's console shows it unfolded. It runs none of the value's getters. Chrome is
 * sent this function as text, so it uses nothing from outside itself.
 */
export function describeValue(logged: unknown): string {
  const [maxDepth, maxMembers] = [8, 30];
  /** Far more than an answer shows. */
  let charsLeft = 6000;
  const getter = {};

  function membersOf(value: object, kind: string): [name: string, member: unknown][] {
    const members: [string, unknown][] = [];
    if (kind === 'Map' || kind === 'Set') {
      for (const [key, member] of (value as Map<unknown, unknown>).entries())
        if (members.push([kind === 'Map' ? `${describe(key, [value])}: ` : '', member]) > maxMembers) break;
      return members;
    }
    const keys = Array.isArray(value) ? [...Array(Math.min(value.length, maxMembers + 1)).keys()] : Object.keys(value);
    for (const key of keys.slice(0, maxMembers + 1)) {
      const own = Object.getOwnPropertyDescriptor(value, key);
      members.push([kind === 'Array' ? '' : `${key}: `, own?.get ? getter : own?.value]);
    }
    return members;
  }

  function describeObject(value: object, around: object[]): string {
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    const read = (key: string): unknown => Reflect.get(value, key);
    if (/^(Error|DOMException)$/.test(kind)) return `${read('name')}: ${read('message')}`;
    if (/^(Date|RegExp|URL)$/.test(kind)) return `${value}`;
    if (kind.endsWith('Element')) return `${read('localName')}${read('id') ? `#${read('id')}` : ''}`;
    if (around.includes(value)) return '(circular)';
    if (around.length === maxDepth || !/^(Object|Array|Map|Set)$/.test(kind)) return kind;
    const texts: string[] = [];
    for (const [name, member] of membersOf(value, kind)) {
      const hasRoom = texts.length < maxMembers && charsLeft > 0;
      charsLeft -= name.length + 2;
      texts.push(hasRoom ? name + describe(member, [...around, value]) : '…');
      if (!hasRoom) break;
    }
    const listed = texts.join(', ');
    return kind === 'Array' ? `[${listed}]` : `${kind === 'Object' ? '' : `${kind} `}{${listed}}`;
  }

  function describe(value: unknown, around: object[]): string {
    if (value === getter) return '(getter)';
    if (typeof value === 'function') return 'function';
    if (typeof value === 'string') charsLeft -= value.length;
    if (typeof value === 'string' && around.length > 0) return JSON.stringify(value);
    if (typeof value !== 'object' || value === null) return String(value);
    try {
      return describeObject(value, around);
    } catch {
      // An object of another site lets nothing be read.
      return 'Object';
    }
  }

  return describe(logged, []);
}
