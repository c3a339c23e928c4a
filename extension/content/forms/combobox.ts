// Selects that a page builds itself, after the ARIA combobox pattern: a box that opens a list of options.
import { isInput, isReadOnly } from '../dom/fields.ts';
import { ancestorsOf, isVisible, walk } from '../dom/tree.ts';

const COMBOBOX = '[role~="combobox"], [aria-haspopup="listbox"]';
/** A box that is higher than this is a part of the form, and not one field. */
const MAX_FIELD_HEIGHT = 80;
const MAX_LEVELS = 4;

export const isCombobox = (element: Element): boolean =>
  element.matches(COMBOBOX) && !(element instanceof HTMLSelectElement);

/** Whether the combobox takes typing, which narrows its list. */
export const takesFilter = (combobox: Element): boolean => isInput(combobox, 'text', 'search') && !isReadOnly(combobox);

export const ownText = (element: Element): string =>
  [...element.childNodes].map((node) => (node instanceof Text ? node.data : '')).join('');

/** The combobox and the boxes that are drawn as its field, from the inside out. Its own element is often unseen. */
export function boxesAround(combobox: Element): Element[] {
  const boxes = [combobox];
  for (const outer of ancestorsOf(combobox)) {
    const isOneField =
      outer.getBoundingClientRect().height <= MAX_FIELD_HEIGHT &&
      outer.querySelectorAll(COMBOBOX).length <= 1 &&
      !outer.matches('form, body') &&
      [...outer.querySelectorAll('input')].every((input) => input === combobox || isTwin(input));
    if (!isOneField || boxes.length > MAX_LEVELS) break;
    boxes.push(outer);
  }
  return boxes;
}

const isTwin = (input: Element): boolean => input.matches('[type="hidden"], [aria-hidden="true"]');

/** The unseen field that sends the choice with the form, and that often has the field's name. */
export const twinOf = (combobox: Element): HTMLInputElement | HTMLSelectElement | undefined =>
  [
    ...(boxesAround(combobox).at(-1)?.querySelectorAll<HTMLInputElement | HTMLSelectElement>('input, select') ?? []),
  ].find(isTwin);

/** The combobox that `element` is, or whose drawn field it is or lies in. */
export function comboboxFor(element: Element): Element | undefined {
  if (isCombobox(element)) return element;
  for (const box of [element, ...ancestorsOf(element)].slice(0, MAX_LEVELS)) {
    const combobox = [...box.querySelectorAll(COMBOBOX)].find(isCombobox);
    if (combobox) return boxesAround(combobox).includes(box) ? combobox : undefined;
  }
  return undefined;
}

/** The pieces of text that the field shows as its choice. */
export function shownChoice(combobox: Element): string[] {
  const texts = combobox instanceof HTMLInputElement ? [combobox.value] : [];
  const field = combobox instanceof HTMLInputElement ? (boxesAround(combobox).at(-1) ?? combobox) : combobox;
  const { top, bottom } = combobox.getBoundingClientRect();
  walk(field, (element) => {
    if (element.matches('label, legend, [class*="placeholder" i], [role="listbox"], [aria-live]')) return false;
    // A caption or a hint is above or below the field.
    const { y, height } = element.getBoundingClientRect();
    if (y + height / 2 >= top && y + height / 2 <= bottom) texts.push(ownText(element));
    return true;
  });
  return texts.filter((text) => /[\p{L}\p{N}]/u.test(text));
}

/** The list that is open. Some pages name a stub for screen readers there, and draw the rows beside it. */
export function listOf(combobox: Element): Element | undefined {
  const root = combobox.getRootNode();
  if (combobox.getAttribute('aria-expanded') === 'false') return undefined;
  if (!(root instanceof Document || root instanceof ShadowRoot)) return undefined;
  const ids = `${combobox.getAttribute('aria-controls') ?? ''} ${combobox.getAttribute('aria-owns') ?? ''}`;
  const [named] = (ids.match(/\S+/g) ?? []).flatMap((id) => root.getElementById(id) ?? []);
  if (!named)
    return combobox.ariaExpanded ? [...root.querySelectorAll('[role="listbox"]')].findLast(isVisible) : undefined;
  return [named, ...ancestorsOf(named)].slice(0, 2).find((box) => isVisible(box) && !box.contains(combobox));
}

/** The options that a list has drawn so far: those with that role, or else its pieces of text. */
export function optionsIn(list: Element): Element[] {
  const shown: Element[] = [];
  walk(list, (element) => {
    // An option in a box of no size is there for screen readers only.
    if (element !== list && element.matches('[role="listbox"]') && !isVisible(element)) return false;
    const isOption = element.matches('[role="option"]') || ownText(element).trim() !== '';
    if (isOption && isVisible(element)) shown.push(element);
    return !isOption;
  });
  const withRole = shown.filter((option) => option.matches('[role="option"]'));
  return withRole.length ? withRole : shown;
}
