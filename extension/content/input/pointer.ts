import type { Point } from '../../../protocol/model/geometry.ts';
import type { Click } from '../../messages/input-calls.ts';
import { MOUSE_POINTER_ID } from '../dom/browser-quirks.ts';
import { editingHostOf, textBoxOf } from '../dom/fields.ts';
import { ancestorsOf, holds } from '../dom/tree.ts';
import { focusableAround, moveFocus } from './focus.ts';
import { elementAt } from './reach.ts';
import { placeCaret, selectAll } from './typing.ts';

let hovered: WeakRef<Element> | undefined;

function send(element: Element, type: string, { x, y }: Point, extra: PointerEventInit = {}): boolean {
  const travels = !/enter|leave/.test(type);
  const init = {
    ...{ bubbles: travels, cancelable: travels, composed: travels, view: document.defaultView },
    ...{ clientX: x, clientY: y, screenX: screenX + x, screenY: screenY + y },
    ...{ pointerId: MOUSE_POINTER_ID, pointerType: 'mouse', isPrimary: true },
    ...extra,
  };
  return element.dispatchEvent(/^(mouse|dbl)/.test(type) ? new MouseEvent(type, init) : new PointerEvent(type, init));
}

function moveOnto(element: Element, point: Point): void {
  const previous = hovered?.deref();
  hovered = new WeakRef(element);
  const only = (one: Element, other?: Element): Element[] =>
    [one, ...ancestorsOf(one)].filter((box) => !other || !holds(box, other));
  for (const device of ['pointer', 'mouse']) {
    if (previous === element) break;
    if (previous?.isConnected) {
      send(previous, `${device}out`, point, { relatedTarget: element });
      for (const box of only(previous, element)) send(box, `${device}leave`, point, { relatedTarget: element });
    }
    send(element, `${device}over`, point, { relatedTarget: previous });
    for (const box of only(element, previous).reverse())
      send(box, `${device}enter`, point, { relatedTarget: previous });
  }
  for (const type of ['pointermove', 'mousemove']) send(element, type, point);
}

function focusOnPress(element: Element, detail: number): void {
  const next = focusableAround(element);
  moveFocus(next);
  if (!next || !(textBoxOf(next) ?? editingHostOf(next))) return;
  if (detail === 2) selectAll(next);
  else placeCaret(next, 'end');
}

/** A list box picks its option on the press, which a made-up event does not do. */
function pickOption(element: Element): void {
  const select = element.closest('select');
  if (!(element instanceof HTMLOptionElement) || !select) return;
  select.selectedIndex = element.index;
  for (const type of ['input', 'change']) select.dispatchEvent(new Event(type, { bubbles: true }));
}

/** Everything that a mouse sends from coming onto `first` to the end of the click. */
export function click(first: Element, { point, button: side, count }: Click): void {
  const [button, buttons] = side === 'left' ? [0, 1] : [2, 2];
  let element = first;
  // A page may draw the element anew at any step.
  const current = (): Element => {
    if (!element.isConnected) element = elementAt(point) ?? element;
    return element;
  };
  moveOnto(element, point);
  for (let detail = 1; detail <= count; detail++) {
    const asMouse = send(current(), 'pointerdown', point, { button, buttons, pressure: 0.5 });
    if (!asMouse || send(current(), 'mousedown', point, { button, buttons, detail })) {
      focusOnPress(current(), detail);
      if (side === 'left') pickOption(element);
    }
    if (side === 'right') send(current(), 'contextmenu', point, { button, buttons });
    send(current(), 'pointerup', point, { button });
    if (asMouse) send(current(), 'mouseup', point, { button, detail });
    const proceeds = send(current(), side === 'left' ? 'click' : 'auxclick', point, { button, detail });
    const labelled = proceeds && side === 'left' && !focusableAround(element) && element.closest('label')?.control;
    if (labelled) moveFocus(labelled);
  }
  if (count === 2 && side === 'left') send(current(), 'dblclick', point, { detail: 2 });
}
