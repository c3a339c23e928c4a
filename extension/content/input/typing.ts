// Changing what a field holds, with the events that a page expects. This script's world does not see the `value`
// accessor that React puts on an element, so React's record stays behind and it takes the `input` for a user's.
import { type Keystroke, plainKeystroke } from '../../../protocol/model/keys.ts';
import { isReadOnly, type TextBox, textBoxOf } from '../dom/fields.ts';
import { focused } from '../dom/focused.ts';
import { nextTask } from '../dom/next-frame.ts';
import { beginEdit, moveFocus } from './focus.ts';

/** Email and number inputs do not tell their selection, and a number hides a half-typed value such as "1.". */
const drafts = new WeakMap<TextBox, { text: string; value: string; all: boolean }>();

export function sendKey(element: Element, type: string, stroke: Keystroke): boolean {
  const charCode = type === 'keypress' ? (stroke.key === 'Enter' ? 13 : (stroke.key.codePointAt(0) ?? 0)) : 0;
  const keyCode = charCode || stroke.keyCode;
  const init = { bubbles: true, cancelable: true, composed: true, view: document.defaultView };
  return element.dispatchEvent(new KeyboardEvent(type, { ...stroke, ...init, charCode, keyCode, which: keyCode }));
}

function sendInput(field: Element, type: 'beforeinput' | 'input', inputType: string, text: string): boolean {
  const data = inputType === 'insertText' ? text : null;
  const cancelable = type === 'beforeinput';
  return field.dispatchEvent(new InputEvent(type, { inputType, data, cancelable, bubbles: true, composed: true }));
}

export function sendChange(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

function selectionIn(box: TextBox): { text: string; start: number; end: number } {
  const { value, selectionStart: start, selectionEnd: end } = box;
  if (start !== null && end !== null) return { text: value, start, end };
  const draft = drafts.get(box);
  const { text, all } = draft?.value === value ? draft : { text: value, all: false };
  return { text, start: all ? 0 : text.length, end: text.length };
}

export function selectAll(field: Element): void {
  const box = textBoxOf(field);
  if (box) {
    box.select();
    drafts.set(box, { text: box.value, value: box.value, all: true });
  } else getSelection()?.selectAllChildren(field);
}

export function placeCaret(field: Element, at: number | 'end'): void {
  const box = textBoxOf(field);
  if (!box) {
    getSelection()?.selectAllChildren(field);
    getSelection()?.collapseToEnd();
  } else if (box.selectionStart === null) drafts.delete(box);
  else box.selectionStart = box.selectionEnd = at === 'end' ? box.value.length : at;
}

/** The length of the character, as a person counts them, that ends or starts at `at`. */
export function characterBeside(text: string, at: number, back: boolean): number {
  return new Intl.Segmenter().segment(text).containing(back ? at - 1 : at)?.segment.length ?? 0;
}

function editBox(box: TextBox, inputType: string, inserted: string): void {
  let { text, start, end } = selectionIn(box);
  if (start === end && inputType === 'deleteContentBackward') start -= characterBeside(text, start, true);
  else if (start === end && inputType === 'deleteContentForward') end += characterBeside(text, end, false);
  const next = text.slice(0, start) + inserted + text.slice(end);
  if ((start === end && !inserted) || (inserted && box.maxLength >= 0 && next.length > box.maxLength)) return;
  beginEdit(box);
  box.value = next;
  placeCaret(box, start + inserted.length);
  drafts.set(box, { text: next, value: box.value, all: false });
  sendInput(box, 'input', inputType, inserted);
}

const COMMANDS = {
  insertText: 'insertText',
  insertLineBreak: 'insertLineBreak',
  insertParagraph: 'insertParagraph',
  deleteContentBackward: 'delete',
  deleteContentForward: 'forwardDelete',
};

/** Edits at the selection of a text box or of editable content, unless the page takes the edit over. */
export function edit(field: Element, inputType: keyof typeof COMMANDS, text = ''): void {
  if (isReadOnly(field) || !sendInput(field, 'beforeinput', inputType, text)) return;
  const box = textBoxOf(field);
  if (box) editBox(box, inputType, text);
  else document.execCommand(COMMANDS[inputType], false, text);
}

/** For masks and rows of boxes that go by keys. Each key goes to this field, wherever the page has moved the focus. */
export async function typeKeys(field: Element, text: string): Promise<void> {
  for (const [at, character] of [...text].entries()) {
    if (at > 0) await nextTask();
    const stroke = plainKeystroke(character);
    if (sendKey(field, 'keydown', stroke) && sendKey(field, 'keypress', stroke)) edit(field, 'insertText', character);
    sendKey(field, 'keyup', stroke);
  }
}

/**
 * Has the browser replace a text box's value, which gives a trusted `input` and later a trusted `change`. False when it
 * did not. The command goes to this document's focus, and no script of the page runs between that check and the edit.
 */
export function replaceByCommand(box: Element, text: string): boolean {
  selectAll(box);
  return focused() === box && document.execCommand(text ? 'insertText' : 'delete', false, text);
}

/** The same for a text that the page may refuse or change first, as an input mask does. */
export function offerAndReplace(box: Element, text: string): void {
  selectAll(box);
  const isTaken = !sendInput(box, 'beforeinput', text ? 'insertText' : 'deleteContentBackward', text);
  if (!isTaken && !replaceByCommand(box, text)) writeValue(box, text);
}

/** Replaces all of editable content with lines of plain text, much sooner than the browser's own edit would. */
export function replaceContent(field: Element, text: string): void {
  if (!sendInput(field, 'beforeinput', 'insertText', text)) return;
  const keepsSpaces = /^(preserve|break-spaces)$/.test(getComputedStyle(field).whiteSpaceCollapse);
  const lines = text.split('\n').map((line) => (keepsSpaces ? line : line.replace(/^ | (?= )|(?<= ) /g, '\u00a0')));
  const content = document.createDocumentFragment();
  for (const line of lines) content.append(line, document.createElement('br'));
  field.replaceChildren(content);
  placeCaret(field, 'end');
  sendInput(field, 'input', 'insertText', text);
}

/** Replaces a field's whole value, as a property and in one piece. For a select, `value` is an option's value. */
export function writeValue(field: Element, value: string): void {
  moveFocus(field);
  if (field instanceof HTMLSelectElement || (field instanceof HTMLInputElement && !textBoxOf(field))) {
    field.value = value;
    sendChange(field);
    return;
  }
  // Suggestion lists and input masks often wait for a key. This is the one that on-screen keyboards send.
  const stroke = plainKeystroke(value ? 'Unidentified' : 'Backspace');
  sendKey(field, 'keydown', stroke);
  selectAll(field);
  // Rich editors keep a selection of their own, and would hear of this one too late.
  if (!textBoxOf(field)) document.dispatchEvent(new Event('selectionchange'));
  edit(field, value ? 'insertText' : 'deleteContentBackward', value);
  sendKey(field, 'keyup', stroke);
}
