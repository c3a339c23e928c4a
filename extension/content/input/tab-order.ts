import type { TabStep } from '../../messages/input-calls.ts';
import { isEditable, isInput, textBoxOf } from '../dom/fields.ts';
import { focused, isFocusable } from '../dom/focused.ts';
import { isRendered, shownChildren } from '../dom/naming.ts';
import { refOf } from '../dom/refs.ts';
import { ancestorsOf, isFrame, rootOf } from '../dom/tree.ts';
import { moveFocus } from './focus.ts';

function tabIndexOf(element: Element): number {
  const stated = Number.parseInt(element.getAttribute('tabindex') ?? '', 10);
  return Number.isNaN(stated) ? 0 : stated;
}

export function radiosWith(radio: HTMLInputElement): HTMLInputElement[] {
  if (!radio.name) return [radio];
  const named = rootOf(radio).querySelectorAll<HTMLInputElement>(
    `input[type="radio"][name="${CSS.escape(radio.name)}"]`,
  );
  return [...named].filter(({ form, disabled }) => form === radio.form && !disabled);
}

function isStop(element: Element, from: Element | null): boolean {
  if (tabIndexOf(element) < 0 || !element.checkVisibility({ visibilityProperty: true })) return false;
  if (element.shadowRoot?.delegatesFocus || (element.parentElement && isEditable(element.parentElement))) return false;
  if (!isInput(element, 'radio')) return true;
  // A group of radio buttons is one stop.
  const group = radiosWith(element);
  return !group.some((radio) => radio === from) && (element.checked || !group.some(({ checked }) => checked));
}

/** What can have the focus, and `from`, in the order of Tab. An open modal dialog keeps the focus to itself. */
function candidates(from: Element | null): Element[] {
  const modal = from && [from, ...ancestorsOf(from)].find((element) => element.matches('dialog:modal'));
  const found: Element[] = [];
  const stack: Node[] = [modal ?? document.querySelector('dialog:modal') ?? document.documentElement];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (!(node instanceof Element) || node.hasAttribute('inert') || !isRendered(node)) continue;
    if (node === from || isFocusable(node)) found.push(node);
    for (const child of shownChildren(node).reverse()) stack.push(child);
  }
  const rank = (element: Element): number => (tabIndexOf(element) > 0 ? tabIndexOf(element) : 2 ** 31);
  return found.sort((a, b) => rank(a) - rank(b));
}

/** Moves the focus on from an element, or with null from the document's edge. */
export function tabFrom(from: Element | null, back: boolean): TabStep {
  const start = from === document.body ? null : from;
  const order = back ? candidates(start).reverse() : candidates(start);
  const next = order.slice(start ? order.indexOf(start) + 1 : 0).find((element) => isStop(element, start));
  moveFocus(next ?? null);
  if (!next) return 'left';
  if (isFrame(next)) return { frame: refOf(next) };
  next.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  if (focused() === next && next instanceof HTMLInputElement) textBoxOf(next)?.select();
  return 'moved';
}
