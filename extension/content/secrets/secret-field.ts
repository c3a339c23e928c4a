import type { Point } from '../../../protocol/model/geometry.ts';
import type { TokenKind } from '../../../protocol/model/token-kinds.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Destination } from '../../messages/secret-calls.ts';
import { isDisabled, isReadOnly } from '../dom/fields.ts';
import { ancestorsOf } from '../dom/tree.ts';
import { boxesAround, comboboxFor, isCombobox, takesFilter } from '../forms/combobox.ts';
import { fieldFor } from '../input/fill.ts';
import { freeSpotOn, notActionable } from '../input/reach.ts';
import { accepts } from '../sensitive/field-purpose.ts';
import { refuseForwarding } from './forwarding.ts';
import { refuseOtherPage } from './page-path.ts';
import { purposeReader } from './purpose.ts';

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

/** The field that `element` is, labels, wraps or is a part of. */
export function secretFieldFor(element: Element): Element {
  const field = fieldFor(element);
  return field && field.ariaHidden !== 'true' ? field : (comboboxFor(field ?? element) ?? element);
}

/** Whether a value goes into the field by a pick from the page's own list, and not by typing alone. */
export const takesOption = (field: Element, kind: TokenKind): boolean =>
  isCombobox(field) && (!takesFilter(field) || /^(country|address-level1|cc-exp)/.test(kind));

/** Where a person sees the field. A select of the page's own making shows by the box that is drawn around it. */
export function spotOnField(field: Element, kind: TokenKind): Point {
  let refusal: unknown;
  for (const box of takesOption(field, kind) ? boxesAround(field) : [field]) {
    try {
      refuseFaint(box);
      return freeSpotOn(box);
    } catch (error) {
      refusal ??= error;
    }
  }
  throw refusal;
}

export function refuseOtherPurpose(field: Element, kind: TokenKind): void {
  const purpose = purposeReader()(field);
  if (accepts(purpose, kind)) return;
  const found = purpose ? `is for ${purpose}` : 'is of no known purpose';
  throw new TabshotError(
    'FIELD_NOT_ALLOWED',
    `The field ${found}, and the token is for ${kind}. page_observe gives each field's purpose.`,
  );
}

export function checkSecretField(field: Element, destination: Destination): void {
  if (origin !== destination.origin) throw new TabshotError('ORIGIN_NOT_ALLOWED', 'The field is in a sandboxed frame.');
  refuseOtherPage(destination);
  refuseOtherPurpose(field, destination.kind);
  refuseForwarding(field, destination);
  if (isDisabled(field) || (isReadOnly(field) && !takesOption(field, destination.kind)))
    throw notActionable('The field is disabled.');
  spotOnField(field, destination.kind);
}
