import { TabshotError } from '../../../protocol/rpc/errors.ts';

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
