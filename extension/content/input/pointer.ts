import type { Point } from '../../../protocol/model/geometry.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import type { Click, Effect } from '../../messages/input-calls.ts';
import { MOUSE_POINTER_ID } from '../dom/browser-quirks.ts';
import { editingHostOf, textBoxOf } from '../dom/fields.ts';
import { ancestorsOf, holds } from '../dom/tree.ts';
import { controlOf } from '../read/describe.ts';
import { type AimedElement, targetChanged } from './aim.ts';
import { focusableAround, moveFocus } from './focus.ts';
import { catchingNewTabs } from './new-tabs.ts';
import { elementAt, freeSpotOn, leadsTo } from './reach.ts';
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

/** Where a click on `element` lands, at `wanted` if it still shows there, and on which of its parts. */
function landing(element: Element, wanted: Point): { point: Point; hit: Element } {
  const point = leadsTo(elementAt(wanted), element) ? wanted : freeSpotOn(element);
  const under = elementAt(point) ?? element;
  return { point, hit: under.shadowRoot?.contains(element) ? element : under };
}

/** Ends a click whose target has gone or is out of reach. */
class TargetLost extends Error {}

/**
 * Everything that a mouse sends from coming onto the target to the end of the click. No event goes to anything else:
 * when the target is lost before the press the click is refused, and after it the button is only let go.
 */
export function click(aimed: AimedElement, { point: wanted, button: side, count }: Click): Effect {
  const [button, buttons] = side === 'left' ? [0, 1] : [2, 2];
  let { point, hit } = landing(aimed.element, wanted);
  const current = (pressed: boolean): Element => {
    const { element } = aimed;
    if (!aimed.follow({ pressed, point })) throw new TargetLost();
    if (aimed.element !== element || !hit.isConnected) ({ point, hit } = landing(aimed.element, point));
    return hit;
  };
  const sendNow = (type: string, init: PointerEventInit, pressed = true): boolean =>
    send(current(pressed), type, point, { button, ...init });

  let askedForMenu = false;

  function pressAndRelease(detail: number): void {
    const asMouse = sendNow('pointerdown', { buttons, pressure: 0.5 }, false);
    if (!asMouse || sendNow('mousedown', { buttons, detail })) {
      focusOnPress(current(true), detail);
      if (side === 'left') pickOption(current(true));
    }
    if (side === 'right') {
      sendNow('contextmenu', { buttons });
      askedForMenu = true;
    }
    sendNow('pointerup', {});
    if (asMouse) sendNow('mouseup', { detail });
    const proceeds = sendNow(side === 'left' ? 'click' : 'auxclick', { detail });
    const labelled = proceeds && side === 'left' && !focusableAround(hit) && hit.closest('label')?.control;
    if (labelled) moveFocus(labelled);
  }

  moveOnto(hit, point);
  if (!aimed.follow({ pressed: false, point })) throw targetChanged();
  if (!leadsTo(hit, aimed.element)) ({ point, hit } = landing(aimed.element, point));
  const control = controlOf(aimed.element);
  let cutShort: Effect['cutShort'];
  const openings = catchingNewTabs(hit, () => {
    try {
      for (let detail = 1; detail <= count; detail++) pressAndRelease(detail);
      if (count === 2 && side === 'left') sendNow('dblclick', { detail: 2 }, false);
    } catch (error) {
      if (!(error instanceof TargetLost) && !hasCode(error, 'TARGET_NOT_ACTIONABLE')) throw error;
      // A right click has done its work once the menu is asked for.
      if (!askedForMenu) cutShort = aimed.wasReplaced(point) ? 'replaced' : 'gone';
      for (const type of ['pointerup', 'mouseup']) send(document.documentElement, type, point, { button });
    }
  });
  return { control, point, openings, cutShort };
}
