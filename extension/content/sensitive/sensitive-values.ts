// What sensitive fields hold or have held, so that the background can keep it out of the page's console and requests.
import { keepAsNewest } from '../../../protocol/model/newest.ts';
import { textBoxOf } from '../dom/fields.ts';
import { namer } from '../dom/naming.ts';
import { queryAll } from '../dom/tree.ts';
import { firstBoxOf, holdsCardNumber, isSensitive } from './sensitive-fields.ts';

const MAX_FIELDS = 50;

/** The last text that was typed into each field. A page often empties or removes its form once it is sent. */
const typed = new Map<Element, string>();

export function noteTyping(event: Event): 'sensitive' | undefined {
  const [target] = event.composedPath();
  const field = target instanceof Element ? textBoxOf(target) : undefined;
  if (!field?.value) return undefined;
  keepAsNewest(typed, field, field.value, MAX_FIELDS);
  return isSensitive(field) || holdsCardNumber(field) ? 'sensitive' : undefined;
}

export const typedInRemovedFields = (): [Element, string][] => [...typed].filter(([field]) => !field.isConnected);

export function sensitiveValues(): string[] {
  const nameOf = namer();
  const fields = new Set([...typed.keys(), ...queryAll('input, textarea').filter((field) => textBoxOf(field)?.value)]);
  const values: string[] = [];
  const groups = new Map<Element, string>();
  for (const field of fields) {
    if (!isSensitive(field, nameOf) && !holdsCardNumber(field)) continue;
    const [now = '', last = ''] = [textBoxOf(field)?.value, typed.get(field)];
    values.push(now, last);
    const first = firstBoxOf(field);
    groups.set(first, (groups.get(first) ?? '') + (now || last));
  }
  return [...new Set([...values, ...groups.values()])].filter(Boolean);
}
