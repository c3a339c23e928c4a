import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { currentValue, editingHostOf, isInput, isInputButton, isReadOnly, textBoxOf } from '../dom/fields.ts';
import { collapsed } from '../dom/naming.ts';
import { isVisible, walk } from '../dom/tree.ts';
import { mention } from '../read/describe.ts';
import { moveFocus } from './focus.ts';
import { notActionable } from './reach.ts';
import { sendChange, writeValue } from './typing.ts';

const LISTED_OPTIONS = 20;
const FORMS: Record<string, string> = {
  number: '12.5',
  date: '2030-12-31',
  time: '23:59',
  month: '2030-12',
  week: '2030-W52',
  'datetime-local': '2030-12-31T23:59',
  color: '#ff8800',
  range: 'a number on its scale',
};

const isToggle = (element: Element): boolean =>
  isInput(element, 'checkbox', 'radio') || element.hasAttribute('aria-checked');

const isField = (element: Element): boolean =>
  isToggle(element) ||
  (element.matches('input, textarea, select') && !isInputButton(element) && !isInput(element, 'file'));

/** The field that `element` is, labels, lies in, or wraps alone. */
export function fieldFor(element: Element): Element | undefined {
  const own = isField(element) ? element : (editingHostOf(element) ?? element.closest('label')?.control);
  if (own) return isInput(own, 'file') ? undefined : own;
  const inside: Element[] = [];
  walk(element, (inner) => {
    if (isField(inner) && isVisible(inner)) inside.push(inner);
    return inside.length < 2;
  });
  return inside.length === 1 ? inside[0] : undefined;
}

/** The option whose label or value is `text`; failing that, in any letter case. */
export function optionFor(select: HTMLSelectElement, text: string): HTMLOptionElement | undefined {
  const options = [...select.options].filter((option) => !option.matches(':disabled'));
  const loose = (words: string): string => collapsed(words).toLowerCase();
  return (
    options.find(({ label }) => label === text) ??
    options.find(({ value }) => value === text) ??
    options.find(({ label, value }) => [label, value].some((words) => loose(words) === loose(text)))
  );
}

const invalid = (field: Element, fault: string): TabshotError =>
  new TabshotError('INVALID_INPUT', `${mention(field)} ${fault}. Nothing was typed.`);

function choosing(select: HTMLSelectElement, text: string): () => void {
  const option = optionFor(select, text);
  if (!option) {
    const labels = [...select.options].slice(0, LISTED_OPTIONS).map(({ label }) => JSON.stringify(label.slice(0, 50)));
    const more = select.length > LISTED_OPTIONS ? ', …' : '';
    throw notActionable(`${mention(select)} has no such option to pick. It has ${labels.join(', ')}${more}.`);
  }
  return () => {
    moveFocus(select);
    select.selectedIndex = option.index;
    sendChange(select);
  };
}

/** The state that a fill asks of a checkbox, radio button or switch. Undefined for any other field. */
export const checkedBy = (field: Element, text: string): boolean | undefined =>
  isToggle(field) ? /^(true|on|yes|checked|1)$/i.test(text) : undefined;

function toggling(field: Element, text: string): () => void {
  const on = checkedBy(field, text);
  if (!on && !/^(false|off|no|unchecked|0|)$/i.test(text)) throw invalid(field, 'takes "true" or "false"');
  if (!on && isInput(field, 'radio')) throw invalid(field, 'is cleared only by picking another of its group');
  return () => {
    moveFocus(field);
    if (currentValue(field) !== `${on}` && field instanceof HTMLElement) field.click();
  };
}

/** Checks that the field takes `text`, and gives the step that puts it there. No message quotes the text. */
export function planFill(field: Element, text: string): () => void {
  if (isReadOnly(field)) throw notActionable(`${mention(field)} is read-only.`);
  if (field instanceof HTMLSelectElement) return choosing(field, text);
  if (isToggle(field)) return toggling(field, text);
  const limit = textBoxOf(field)?.maxLength ?? -1;
  if (limit >= 0 && text.length > limit) throw invalid(field, `takes at most ${limit} characters`);
  if (field instanceof HTMLInputElement && FORMS[field.type]) {
    const trial = document.createElement('input');
    for (const name of ['type', 'min', 'max', 'step']) trial.setAttribute(name, field.getAttribute(name) ?? '');
    trial.value = text;
    const kept = isInput(field, 'range', 'color') ? trial.value === text.toLowerCase() : trial.value !== '' || !text;
    if (!kept) throw invalid(field, `takes a value such as ${FORMS[field.type]}`);
  }
  return () => writeValue(field, text);
}
