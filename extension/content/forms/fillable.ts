// What is refused before anything is typed. No message quotes the text.
import { LastingError, TabshotError } from '../../../protocol/rpc/errors.ts';
import { editorViewOf } from '../dom/editor-view.ts';
import { CONTROLS, isDisabled, isInput, isReadOnly, textBoxOf } from '../dom/fields.ts';
import { isVisible } from '../dom/tree.ts';
import { choicesIn, fieldFor, fieldsIn, isToggle, optionFor } from '../input/fill.ts';
import { notActionable } from '../input/reach.ts';
import { mention } from '../read/describe.ts';
import { partsForBoxes } from './box-row.ts';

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

/** An empty box may be waiting for its editor, a hidden field for its turn, and locked content for its document. */
function mayBecomeField(element: Element): boolean {
  if (element.matches(`${CONTROLS}, input, img, svg, hr`)) return false;
  const inside = fieldsIn(element);
  if (inside.length) return !inside.some(isVisible);
  return !element.textContent?.trim() || element.closest('[contenteditable], [aria-busy="true"]') !== null;
}

function notAField(element: Element): TabshotError {
  const name = mention(element);
  const refuse = (message: string): TabshotError =>
    mayBecomeField(element) ? notActionable(message) : new LastingError('TARGET_NOT_ACTIONABLE', message);
  if (isInput(element.closest('label')?.control ?? element, 'file'))
    return refuse(`${name} takes files, not text. Use page_upload.`);
  if (fieldsIn(element).filter(isVisible).length > 1) return refuse(`${name} holds several fields. Pick one of them.`);
  return refuse(`${name} is not a field that takes text. Use page_click, or pick a field.`);
}

/** The field that a fill of `element` goes to. */
export function fieldOf(element: Element): Element {
  const field = fieldFor(element);
  if (!field) throw notAField(element);
  if (isDisabled(field))
    throw notActionable(`${mention(field)} is disabled. Something else may have to be done first.`);
  return field;
}

/** What a person sees of the field that `element` leads to. A styled checkbox hides behind its label. */
export function shownPartOf(element: Element): Element {
  const field = fieldOf(element);
  return editorViewOf(field) ?? (isVisible(field) ? field : element);
}

/** The state that a fill asks of a checkbox, radio button or switch. Undefined for any other field. */
export const checkedBy = (field: Element, text: string): boolean | undefined =>
  isToggle(field) ? /^(true|on|yes|checked|1)$/i.test(text) : undefined;

/** The text as the browser would paste it: with one kind of line break, and in an input on one line. */
export function textFor(field: Element, text: string): string {
  const lines = text.replace(/\r\n?/g, '\n');
  return field instanceof HTMLInputElement ? lines.replace(/\n+$/, '').replaceAll('\n', ' ') : lines;
}

const invalid = (field: Element, fault: string): TabshotError =>
  new TabshotError('INVALID_INPUT', `${mention(field)} ${fault}. Nothing was typed.`);

function optionToPick(select: HTMLSelectElement, text: string): HTMLOptionElement {
  const option = optionFor(select, text);
  if (option) return option;
  const labels = [...select.options].slice(0, LISTED_OPTIONS).map(({ label }) => JSON.stringify(label.slice(0, 50)));
  const more = select.length > LISTED_OPTIONS ? ', …' : '';
  throw notActionable(`${mention(select)} has no such option to pick. It has ${labels.join(', ')}${more}.`);
}

export const optionsToPick = (select: HTMLSelectElement, text: string): HTMLOptionElement[] =>
  choicesIn(select, text).map((choice) => optionToPick(select, choice));

function refuseOtherState(field: Element, text: string): void {
  if (checkedBy(field, text)) return;
  if (!/^(false|off|no|unchecked|0|)$/i.test(text)) throw invalid(field, 'takes "true" or "false"');
  if (isInput(field, 'radio')) throw invalid(field, 'is cleared only by picking another of its group');
}

function refuseOtherForm(field: Element, text: string): void {
  const limit = isInput(field, 'number') ? -1 : (textBoxOf(field)?.maxLength ?? -1);
  if (limit >= 0 && text.length > limit && !partsForBoxes(field, text))
    throw invalid(field, `takes at most ${limit} characters`);
  if (!(field instanceof HTMLInputElement && FORMS[field.type])) return;
  const trial = document.createElement('input');
  for (const name of ['type', 'min', 'max', 'step']) trial.setAttribute(name, field.getAttribute(name) ?? '');
  trial.value = text;
  const kept = isInput(field, 'range', 'color') ? trial.value === text.toLowerCase() : trial.value !== '' || !text;
  if (!kept) throw invalid(field, `takes a value such as ${FORMS[field.type]}`);
}

/** Throws unless the field can take `text`. */
export function refuseUnfit(field: Element, text: string): void {
  if (isReadOnly(field)) throw notActionable(`${mention(field)} is read-only.`);
  if (field instanceof HTMLSelectElement) optionsToPick(field, text);
  else if (isToggle(field)) refuseOtherState(field, text);
  else refuseOtherForm(field, textFor(field, text));
}
