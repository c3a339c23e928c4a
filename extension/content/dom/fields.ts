// The kinds of element that hold what a user entered.
import { hasTag } from './kinds.ts';

export type TextBox = HTMLInputElement | HTMLTextAreaElement;

const TYPED = ['text', 'search', 'email', 'url', 'tel', 'password', 'number'];
const BUTTONS = ['button', 'submit', 'reset', 'image'];
const VALUE_HOLDERS =
  'input, textarea, select, [role~=textbox], [role~=searchbox], [role~=combobox], [role~=spinbutton]';

/** What a click on anything inside goes to. */
export const CONTROLS = 'a[href], button, summary, label, [role="button"], [role="link"]';

export const isInput = (element: Element, ...types: string[]): element is HTMLInputElement =>
  hasTag(element, 'input') && types.includes(element.type);

export const isInputButton = (element: Element): boolean => isInput(element, ...BUTTONS);

/** An input or text area that has a caret. */
export function textBoxOf(element: Element): TextBox | undefined {
  return hasTag(element, 'textarea') || isInput(element, ...TYPED) ? element : undefined;
}

export const isEditable = (element: Element): boolean =>
  'isContentEditable' in element && element.isContentEditable === true;

/** The outermost element of the editable content that `element` is in. */
export function editingHostOf(element: Element): HTMLElement | undefined {
  let host: HTMLElement | undefined;
  for (let at: Element | null = element; at instanceof HTMLElement && at.isContentEditable; at = at.parentElement) {
    host = at;
    if (at === document.body) break;
  }
  return host;
}

export const takesText = (element: Element): boolean => textBoxOf(element) !== undefined || isEditable(element);

/** Whether the text inside the element is a value and not wording. */
export function holdsValue(element: Element): boolean {
  // An older pattern puts the role on a wrapper around the real field.
  return (element.matches(VALUE_HOLDERS) && !element.querySelector('input, textarea')) || isEditable(element);
}

/** Whether the element holds a value or is a part of one. */
export const isInValue = (element: Element): boolean =>
  isEditable(element) || holdsValue(element.closest(VALUE_HOLDERS) ?? element);

export const isDisabled = (element: Element): boolean =>
  element.matches(':disabled') || element.closest('button:disabled, [aria-disabled="true"]') !== null;

export const isReadOnly = (element: Element): boolean =>
  textBoxOf(element)?.readOnly === true || element.getAttribute('aria-readonly') === 'true';

export function currentValue(field: Element): string {
  if (hasTag(field, 'select')) return [...field.selectedOptions].map(({ label }) => label).join(', ');
  if (hasTag(field, 'input') && /checkbox|radio/.test(field.type)) return `${field.checked}`;
  if (hasTag(field, 'input') || hasTag(field, 'textarea')) return field.value;
  // biome-ignore lint/performance/useDomNodeTextContent: the line breaks are part of what was typed.
  return editingHostOf(field)?.innerText ?? field.getAttribute('aria-checked') ?? '';
}
