// Compares what a field holds with what it was given.
import { editorViewOf } from '../dom/editor-view.ts';
import { currentValue, isEditable, isInput, textBoxOf } from '../dom/fields.ts';
import { choicesIn, isToggle, optionFor } from '../input/fill.ts';
import { mention } from '../read/describe.ts';
import { holdsCardNumber, isSensitive } from '../sensitive/sensitive-fields.ts';
import { boxesFrom } from './box-row.ts';
import { checkedBy } from './fillable.ts';
import { isFormattingOf, linesOf } from './same-text.ts';

const QUOTED_CHARS = 80;

/** What a field holds and, if that is not the text, how the two differ. */
export interface Reading {
  value: string;
  fault?: string;
}

/** Editable content as it was entered. `innerText` would have its placeholder, and lack emoji that are images. */
export function enteredText(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches('[aria-hidden="true"], style, script')) return '';
  if (node instanceof HTMLImageElement) return node.alt;
  if (node instanceof HTMLBRElement) return '\n';
  const { display } = getComputedStyle(node);
  if (display === 'none') return '';
  const text = [...node.childNodes].map(enteredText).join('');
  return /^(inline|contents)/.test(display) ? text : `\n${text}\n`;
}

/** Long runs of digits are left out, as they may be a card's. */
function quoted(value: string): string {
  if (!value) return 'nothing';
  const start = value.slice(0, 4 * QUOTED_CHARS).replace(/\d(?:[\s.-]*\d){11,}/g, '…');
  return JSON.stringify([...start].slice(0, QUOTED_CHARS).join('') + (start.length > QUOTED_CHARS ? '…' : ''));
}

function faultOf(field: Element, value: string, where = ''): string {
  const held = isSensitive(field) || holdsCardNumber(field) ? 'something else' : `${quoted(value)}${where}`;
  return `${mention(field)} did not keep the text: it holds ${held}. The page has refused or changed it.`;
}

/** Compares an editor's text line by line. Only a text that the editor itself gave has its blank lines as they are. */
export function readLines(field: Element, value: string, text: string, { blankLines = false } = {}): Reading {
  const [held, wanted] = [linesOf(value, { blankLines }), linesOf(text, { blankLines })];
  const lines = Array.from({ length: Math.max(held.length, wanted.length) }, (_, at) => at);
  const at = lines.find((line) => held[line]?.toUpperCase() !== wanted[line]?.toUpperCase());
  if (at === undefined) return { value: text };
  const where = lines.length > 1 ? ` in line ${at + 1} of ${held.length}` : '';
  return { value: held.join('\n'), fault: faultOf(field, held[at] ?? '', where) };
}

/** A field that suggests the rest of a word shows that rest selected. */
function withoutSuggestion(field: Element, value: string): string {
  const { selectionStart, selectionEnd } = textBoxOf(field) ?? {};
  return selectionStart && selectionEnd === value.length ? value.slice(0, selectionStart) : value;
}

function holdsText(field: Element, value: string, text: string): boolean {
  if (field instanceof HTMLSelectElement) {
    const wanted = new Set(choicesIn(field, text).map((choice) => optionFor(field, choice)));
    return wanted.size === field.selectedOptions.length && [...wanted].every((option) => option?.selected);
  }
  // The browser drops seconds that are zero.
  if (isInput(field, 'time', 'datetime-local') && text.replace(/:00(\.0+)?$/, '') === value) return true;
  return [value, withoutSuggestion(field, value)].some((held) => isFormattingOf(held, text));
}

/** Reads the field as it stands, and sends it no event. */
export function readField(field: Element, text: string): Reading {
  if (isEditable(field)) return readLines(field, enteredText(field), text);
  const value = currentValue(field);
  if (isToggle(field)) {
    const on = checkedBy(field, text);
    if (value === `${on}`) return { value };
    return { value, fault: `${mention(field)} was clicked, and the page has not switched it ${on ? 'on' : 'off'}.` };
  }
  const view = editorViewOf(field);
  if (view) {
    const own = readLines(field, value, text, { blankLines: true });
    return own.fault ? readLines(field, enteredText(view), text) : own;
  }
  if (holdsText(field, value, text)) return { value };
  const row = boxesFrom(field).map(currentValue).join('');
  return row !== value && isFormattingOf(row, text) ? { value: row } : { value, fault: faultOf(field, value) };
}
