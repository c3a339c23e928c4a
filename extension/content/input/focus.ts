// Moving the focus. A page that is behind moves it without a word, so the events are made up for there.

import { currentValue } from '../dom/fields.ts';
import { focused, isFocusable } from '../dom/focused.ts';
import { parentOf } from '../dom/tree.ts';

/** The field that is being edited, and what it held before. */
let edit: { field: Element; from: string } | undefined;

/** Sends `change` for what was typed. Browsers do so only for a person's typing. */
export function commitEdit(): void {
  const ended = edit;
  edit = undefined;
  if (ended && currentValue(ended.field) !== ended.from)
    ended.field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Call before changing an input's value, so that leaving it sends `change`. */
export function beginEdit(field: Element): void {
  if (edit?.field === field) return;
  commitEdit();
  edit = { field, from: currentValue(field) };
}

function announce(element: Element, types: [string, string], relatedTarget: Element | null): void {
  if (element === document.body || element === document.documentElement) return;
  element.dispatchEvent(new FocusEvent(types[0], { composed: true, relatedTarget }));
  element.dispatchEvent(new FocusEvent(types[1], { composed: true, bubbles: true, relatedTarget }));
}

/** The element that a page which is behind was last told has the focus. */
let heardOf: WeakRef<Element> | undefined;

/** Notices when the page or the user leaves a field. */
export function noteBlur(event: Event): void {
  const [left] = event.composedPath();
  if (left === edit?.field) commitEdit();
  if (left === heardOf?.deref()) heardOf = undefined;
}

function noteHeard(element: Element): void {
  // A page that has the focus gets the browser's own events, and a `blur` when it loses it.
  heardOf = document.hasFocus() ? undefined : new WeakRef(element);
}

/** Tells a page that is behind where the focus is, if it has moved the focus itself and so heard nothing. */
export function ensureFocusHeard(): void {
  const [previous, now] = [heardOf?.deref(), focused()];
  if (edit?.field !== now) commitEdit();
  if (document.hasFocus()) heardOf = undefined;
  if (previous === now || document.hasFocus()) return;
  const left = previous?.isConnected ? previous : null;
  if (left) announce(left, ['blur', 'focusout'], now === document.body ? null : now);
  noteHeard(now);
  announce(now, ['focus', 'focusin'], left === document.body ? null : left);
}

/** Gives `next` the focus, or with null takes it away. */
export function moveFocus(next: Element | null): void {
  const previous = focused();
  if (previous !== next) commitEdit();
  ensureFocusHeard();
  if (previous === next) return;
  const heard = new Set<string>();
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  // The root hears first, and also hears of moves that stay inside a shadow root.
  previous.getRootNode().addEventListener('blur', () => heard.add('blur'), options);
  next?.getRootNode().addEventListener('focus', () => heard.add('focus'), options);
  if (next instanceof HTMLElement || next instanceof SVGElement) next.focus({ preventScroll: true });
  else if (previous instanceof HTMLElement || previous instanceof SVGElement) previous.blur();
  listening.abort();

  const now = focused();
  if (now === previous) return;
  if (!heard.has('blur')) announce(previous, ['blur', 'focusout'], next);
  noteHeard(now);
  if (next && !heard.has('focus')) announce(now, ['focus', 'focusin'], previous === document.body ? null : previous);
}

/** What a press of the mouse on `element` focuses. */
export function focusableAround(element: Element): Element | null {
  let at: Element | null = element;
  while (at && !isFocusable(at) && !at.shadowRoot?.delegatesFocus) at = parentOf(at);
  return at;
}
