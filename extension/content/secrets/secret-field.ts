import type { TokenKind } from '../../../protocol/model/token-kinds.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Destination } from '../../messages/secret-calls.ts';
import { isDisabled, isReadOnly } from '../dom/fields.ts';
import { ancestorsOf } from '../dom/tree.ts';
import { optionFor } from '../input/fill.ts';
import { moveFocus } from '../input/focus.ts';
import { freeSpotOn, notActionable } from '../input/reach.ts';
import { sendChange, writeValue } from '../input/typing.ts';
import { accepts, fieldPurpose } from '../sensitive/field-purpose.ts';
import { factsOf } from '../sensitive/sensitive-fields.ts';
import { noteFilled, refuseForwarding } from './forwarding.ts';

const LEAST_SIDE = 8;
const LEAST_OPACITY = 0.25;

/** Stricter than what a click needs: a person must be able to see it. */
export function refuseFaint(element: Element): void {
  const { width, height } = element.getBoundingClientRect();
  const opacity = [element, ...ancestorsOf(element)].reduce((product, outer) => {
    const style = getComputedStyle(outer);
    return product * Number(style.opacity) * Number(/opacity\(([\d.]+)\)/.exec(style.filter)?.[1] ?? 1);
  }, 1);
  if (Math.min(width, height) < LEAST_SIDE || opacity < LEAST_OPACITY) throw notActionable('The field is hidden.');
}

export function refuseOtherPurpose(field: Element, kind: TokenKind): void {
  const purpose = fieldPurpose(factsOf(field));
  if (accepts(purpose, kind)) return;
  const found = purpose ? `is for ${purpose}` : 'is of no known purpose';
  throw new TabshotError(
    'FIELD_NOT_ALLOWED',
    `The field ${found}, and the token is for ${kind}. page_observe gives each field's purpose.`,
  );
}

export function checkSecretField(field: Element, destination: Destination): void {
  if (origin !== destination.origin) throw new TabshotError('ORIGIN_NOT_ALLOWED', 'The field is in a sandboxed frame.');
  refuseOtherPurpose(field, destination.kind);
  refuseForwarding(field, destination);
  if (isDisabled(field) || isReadOnly(field)) throw notActionable('The field is disabled.');
  refuseFaint(field);
  freeSpotOn(field);
}

/** The ways in which a select may spell a month, a year or a country. */
function spellings(value: string, kind: TokenKind): string[] {
  if (kind === 'cc-exp-month') return [value, value.padStart(2, '0'), value.replace(/^0/, '')];
  if (kind === 'cc-exp-year') return [value, value.slice(-2), `20${value.slice(-2)}`];
  if (kind !== 'country' || !/^[a-z]{2}$/i.test(value)) return [value];
  const names = ['en', 'de', 'fr', 'es'].map((language) =>
    new Intl.DisplayNames(language, { type: 'region' }).of(value.toUpperCase()),
  );
  return [value, ...names.filter((name) => name !== undefined)];
}

/** Whether the field took the value is not told, as that would depend on the value. */
export function writeSecret(field: Element, destination: Destination, value: string): void {
  // The page's focus handlers run first, so that the check is the last thing before the write.
  moveFocus(field);
  checkSecretField(field, destination);
  noteFilled(field, destination);
  const { kind } = destination;
  if (!(field instanceof HTMLSelectElement)) {
    writeValue(field, kind === 'cc-number' ? value.replace(/[\s-]/g, '') : value);
    return;
  }
  const [option] = spellings(value, kind).flatMap((text) => optionFor(field, text) ?? []);
  if (!option) return;
  field.selectedIndex = option.index;
  sendChange(field);
}
