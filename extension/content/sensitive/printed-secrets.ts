// Secrets that a page draws as its own text: a card that follows the form beside it, or a key that it shows back.
import { KEY, KEY_HINT, replaceCards, USER_AND_PASSWORD } from '../../../protocol/redact/shapes.ts';
import { CONTROLS } from '../dom/fields.ts';
import { isRendered, namer } from '../dom/naming.ts';
import { allOpenRoots, ancestorsOf, queryAll } from '../dom/tree.ts';
import { holdsCardNumber, isSensitive } from './sensitive-fields.ts';
import { typedInRemovedFields } from './sensitive-values.ts';

const INTERACTIVE = `${CONTROLS}, input, select, textarea, iframe`;
/** A card's number as a widget draws it, with a sign for each digit that is still to come or is masked. */
const NUMBER_SLOT = /[\d•●*#](?:[\s-]*[\d•●*#]){6,}/g;
/** A box with more text than this is a part of the page, and no longer the widget. */
const MAX_WIDGET_CHARS = 300;
const MAX_WIDGET_EMS = 30;

const digitsOf = (text: string | null): string => (text ?? '').replace(/\D/g, '');

const ownText = ({ childNodes }: Element): string =>
  [...childNodes].map((node) => (node instanceof Text ? node.data : ' ')).join('');

/** The smallest elements that show a secret. `mayShow` spares most of the page the slower test. */
function smallestShowing(parent: ParentNode, mayShow: RegExp, shows: (text: string) => boolean): Element[] {
  return [...parent.children].flatMap((element) => {
    if (element.textContent?.search(mayShow) === -1 || element.matches('textarea, select')) return [];
    if (!isRendered(element)) return [];
    const inner = smallestShowing(element, mayShow, shows);
    // biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count, and blocks must stay apart.
    const whole = (): string => (element instanceof HTMLElement ? element.innerText : (element.textContent ?? ''));
    if (!element.checkVisibility() || !shows(inner.length ? ownText(element) : whole())) return inner;
    // A cover needs a CSS box, which the parts of a drawing do not have.
    return (element instanceof SVGElement && element.ownerSVGElement) || element;
  });
}

/** The digits in each card field, and in those that the page has taken away since they were filled. */
function cardEntries(isSecret: (field: Element) => boolean): string[] {
  const present = queryAll('input').map((field) => [field, field instanceof HTMLInputElement && field.value] as const);
  return [...present, ...typedInRemovedFields()].flatMap(([field, value]) =>
    value && /^\d[\d\s/-]{2,29}$/.test(value) && (holdsCardNumber(field, value) || isSecret(field))
      ? digitsOf(value)
      : [],
  );
}

/** Whether the text has a card's number, or the place for one. Only the last four digits make a saved card, which stays. */
function showsCardNumber(text: string, entries: string[]): boolean {
  const slots = text.match(NUMBER_SLOT)?.map((slot) => slot.replace(/[\s-]/g, '')) ?? [];
  const isUnfinished = (slot: string): boolean => /^.{13,19}$/.test(slot) && /^\D+$|^\d+\D+\d*$/.test(slot);
  const isEntered = (slot: string): boolean => entries.some((entry) => entry.length > 6 && slot.includes(entry));
  return (
    slots.some((slot) => isUnfinished(slot) || isEntered(slot)) ||
    [text, ...slots].some((one) => replaceCards(one, '') !== one)
  );
}

/** Grows from the number to the box that has a card's shape, and on to one that shows more of what was entered. */
function widgetAround(number: Element, entries: string[]): Element {
  const maxWidth = MAX_WIDGET_EMS * Number.parseFloat(getComputedStyle(number).fontSize);
  const isCard = ({ clientWidth: width, clientHeight: height }: Element): boolean =>
    width <= maxWidth && width > 1.3 * height && width < 2.1 * height;
  const copiesIn = ({ textContent }: Element): number =>
    entries.reduce((count, entry) => count + digitsOf(textContent).split(entry).length, 0);
  let widget = number;
  for (const box of ancestorsOf(number)) {
    const chars = box.textContent?.replace(/\s/g, '').length ?? 0;
    if (box === document.body || chars > MAX_WIDGET_CHARS || !isTextOnly(box)) break;
    const isSameCard = isCard(box) && (!isCard(widget) || box.clientHeight <= widget.clientHeight);
    if (box.checkVisibility() && (isSameCard || copiesIn(box) > copiesIn(widget))) widget = box;
  }
  return widget;
}

export const isTextOnly = (box: Element): boolean => !box.matches(INTERACTIVE) && !box.querySelector(INTERACTIVE);

/** The boxes that draw a card, on a page with a filled card field. Without such a field it gives undefined. */
export function cardWidgets(isSecret?: (field: Element) => boolean): Element[] | undefined {
  const nameOf = namer();
  const entries = cardEntries(isSecret ?? ((field) => isSensitive(field, nameOf)));
  if (entries.length === 0) return undefined;
  return [document, ...allOpenRoots()]
    .flatMap((root) => smallestShowing(root, NUMBER_SLOT, (text) => showsCardNumber(text, entries)))
    .map((number) => widgetAround(number, entries));
}

/** The elements that show a key which says what it is, or an address with a password. */
export function printedKeys(roots: Iterable<ParentNode>): Element[] {
  const showsKey = (text: string): boolean => [KEY, USER_AND_PASSWORD].some((shape) => `${text} `.search(shape) >= 0);
  return [...roots].flatMap((root) => smallestShowing(root, KEY_HINT, showsKey));
}
