// A key press, and what the browser would do about a real one.

import { type Keystroke, MODIFIERS, plainKeystroke, typesCharacter } from '../../../protocol/model/keys.ts';
import type { TabStep } from '../../messages/input-calls.ts';
import { isEditable, isInput, isInputButton, takesText, textBoxOf } from '../dom/fields.ts';
import { focused } from '../dom/focused.ts';
import { ancestorsOf, rootOf } from '../dom/tree.ts';
import { moveWith } from './arrows.ts';
import { defaultButtonOf } from './destination.ts';
import { commitEdit } from './focus.ts';
import { tabFrom } from './tab-order.ts';
import { edit, selectAll, sendChange, sendKey } from './typing.ts';

const isButton = (element: Element): boolean => element.matches('button, summary') || isInputButton(element);

function activate(element: Element): void {
  if (element instanceof HTMLElement) element.click();
}

/** HTML's implicit submission: through the default button, or without one if the form has a single text field. */
function submitFrom({ form }: HTMLInputElement): void {
  if (!form) return;
  const controls = [...rootOf(form).querySelectorAll('input')].filter((one) => one.form === form);
  const button = defaultButtonOf(form);
  if (button) button.click();
  else if (controls.filter(textBoxOf).length <= 1) HTMLFormElement.prototype.requestSubmit.call(form);
}

function enter(element: Element, { shiftKey, ctrlKey, metaKey }: Keystroke): void {
  if (element instanceof HTMLTextAreaElement || isEditable(element)) {
    if (!ctrlKey && !metaKey)
      edit(element, shiftKey || !isEditable(element) ? 'insertLineBreak' : 'insertParagraph', '\n');
  } else if (isButton(element) || element.matches('a[href], area[href]')) activate(element);
  else if (element instanceof HTMLInputElement) {
    commitEdit();
    submitFrom(element);
  }
}

function dismiss(element: Element): void {
  const closable = 'dialog:modal, :popover-open:not([popover="manual"])';
  const layer =
    [...document.querySelectorAll(':popover-open:not([popover="manual"])')].at(-1) ??
    [element, ...ancestorsOf(element)].find((box) => box.matches(closable)) ??
    [...document.querySelectorAll(closable)].at(-1);
  if (layer instanceof HTMLDialogElement && layer.open) {
    const allowed = layer.getAttribute('closedby') !== 'none';
    if (allowed && layer.dispatchEvent(new Event('cancel', { cancelable: true }))) layer.close();
  } else if (layer instanceof HTMLElement) layer.hidePopover();
}

function pickByInitial(select: HTMLSelectElement, initial: string): void {
  const fitting = [...select.options].filter(
    ({ label, disabled }) => !disabled && label.toLowerCase().startsWith(initial.toLowerCase()),
  );
  const option = fitting.find(({ index }) => index > select.selectedIndex) ?? fitting[0];
  if (!option || option.selected) return;
  select.selectedIndex = option.index;
  sendChange(select);
}

const togglesOnSpace = (element: Element): boolean => isButton(element) || isInput(element, 'checkbox', 'radio');

function byDefault(element: Element, stroke: Keystroke): TabStep | undefined {
  const { key, ctrlKey, metaKey, shiftKey } = stroke;
  if (key === 'Tab') return ctrlKey || metaKey ? undefined : tabFrom(element, shiftKey);
  if (key === 'Enter') enter(element, stroke);
  else if (key === 'Escape') dismiss(element);
  else if ((ctrlKey || metaKey) && key.toLowerCase() === 'a') selectAll(takesText(element) ? element : document.body);
  else if (takesText(element) && typesCharacter(stroke)) edit(element, 'insertText', key);
  else if (takesText(element) && key === 'Backspace') edit(element, 'deleteContentBackward');
  else if (takesText(element) && key === 'Delete') edit(element, 'deleteContentForward');
  else if (element instanceof HTMLSelectElement && typesCharacter(stroke)) pickByInitial(element, key);
  else if (key !== ' ' || !togglesOnSpace(element)) moveWith(element, stroke);
  return undefined;
}

/** Presses a key on the focused element. After Tab, tells where the focus went. */
export function press(stroke: Keystroke): TabStep | undefined {
  const held = Object.entries(MODIFIERS).filter(([name, flag]) => stroke[flag] && name !== stroke.key);
  for (const [name, flag] of held) sendKey(focused(), 'keydown', { ...plainKeystroke(name), [flag]: true });
  const proceeds =
    sendKey(focused(), 'keydown', stroke) &&
    (!(typesCharacter(stroke) || stroke.key === 'Enter') || sendKey(focused(), 'keypress', stroke));
  const step = proceeds ? byDefault(focused(), stroke) : undefined;
  const element = focused();
  if (sendKey(element, 'keyup', stroke) && proceeds && stroke.key === ' ' && togglesOnSpace(element)) activate(element);
  for (const [name] of held.reverse()) sendKey(focused(), 'keyup', plainKeystroke(name));
  return step;
}
