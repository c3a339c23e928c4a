import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { type KindAndValue, partsOf } from '../../redact/hidden-words.ts';
import { fold } from '../../redact/readings.ts';

const MAX_SELECTOR_LENGTH = 256;

const NAME = '-?[A-Za-z_][A-Za-z_-]*';
const COMPOUND = new RegExp(`^(?:[A-Za-z][A-Za-z-]*|[#.]${NAME})(?:[#.]${NAME})*$`);

/**
 * The selector with its white space evened out, if it has only digit-free tags, ids, classes and descendants.
 * Attributes, pseudo-classes, siblings and escapes could each ask a page about a value, a character at a time.
 */
export function parseRestrictedSelector(selector: string): string {
  const compounds = selector.length > MAX_SELECTOR_LENGTH ? [] : selector.split(/[ \t\r\n]+/).filter(Boolean);
  if (compounds.length > 0 && compounds.every((compound) => COMPOUND.test(compound))) return compounds.join(' ');
  throw new TabshotError(
    'SELECTOR_REFUSED',
    'After a fill a selector may have only tags, ids, classes and descendants, with no digits. Use a ref from page_observe.',
  );
}

/** The ids and classes of a restricted selector, without their `#` or `.`. */
export const namesIn = (selector: string): string[] => selector.match(/(?<=[#.])[A-Za-z_-]+/g) ?? [];

/** "authorJordan_price" as author, jordan and price. */
export const wordsOfName = (name: string): string[] =>
  fold(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).match(/\p{L}+/gu) ?? [];

/** Whether an id or class has the value's letters in it, or those of a part that a page may use by itself. */
export function spellsValue(name: string, token: KindAndValue): boolean {
  const words = wordsOfName(name);
  const parts = token.kind === 'current-password' ? [] : partsOf(token);
  const spellings = new Set([token.value, ...parts].map((part) => wordsOfName(part).join('')));
  return words.some((_, start) =>
    words.some((_, end) => end >= start && spellings.has(words.slice(start, end + 1).join(''))),
  );
}
