import type { Point } from '../../../protocol/model/geometry.ts';
import { MODIFIERS, type Modifier, plainKeystroke } from '../../../protocol/model/keys.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import type { Click, Effect } from '../../messages/input-calls.ts';
import { MOUSE_POINTER_ID } from '../dom/browser-quirks.ts';
import { QUEUES } from '../dom/callback-queues.ts';
import { editingHostOf, textBoxOf } from '../dom/fields.ts';
import { focused } from '../dom/focused.ts';
import { elementAt, leadsTo } from '../dom/hit-test.ts';
import { ancestorsOf, holds, isVisible } from '../dom/tree.ts';
import { controlOf } from '../read/describe.ts';
import { type AimedElement, targetChanged } from './aim.ts';
import { focusableAround, moveFocus } from './focus.ts';
import { endHoverStyles, moveHoverStyles, prepareHoverStyles } from './hover-styles.ts';
import { catchingNewTabs } from './new-tabs.ts';
import { onlyOpensPicker, PICKER_WARNING } from './pickers.ts';
import { freeSpotOn, isFreeOn } from './reach.ts';
import { placeCaret, selectAll, sendKey } from './typing.ts';

const flagsOf = (held: Modifier[]): EventModifierInit =>
  Object.fromEntries(held.map((name) => [MODIFIERS[name], true]));

let hovered: WeakRef<Element> | undefined;

/** The fields that put a mouse event at a point of the viewport. */
export function eventPlace({ x, y }: Point): MouseEventInit {
  return { view: document.defaultView, clientX: x, clientY: y, screenX: screenX + x, screenY: screenY + y };
}

export function send(element: Element, type: string, point: Point, extra: PointerEventInit = {}): boolean {
  const travels = !/enter|leave/.test(type);
  const init = {
    bubbles: travels,
    cancelable: travels,
    composed: travels,
    ...eventPlace(point),
    pointerId: MOUSE_POINTER_ID,
    pointerType: 'mouse',
    isPrimary: true,
    ...extra,
  };
  return element.dispatchEvent(/^(mouse|dbl)/.test(type) ? new MouseEvent(type, init) : new PointerEvent(type, init));
}

export function moveOnto(element: Element, point: Point, held: PointerEventInit = {}): void {
  const previous = hovered?.deref();
  hovered = new WeakRef(element);
  moveHoverStyles(element);
  const only = (one: Element, other?: Element): Element[] =>
    [one, ...ancestorsOf(one)].filter((box) => !other || !holds(box, other));
  for (const device of ['pointer', 'mouse']) {
    if (previous === element) break;
    if (previous?.isConnected) {
      send(previous, `${device}out`, point, { relatedTarget: element });
      for (const box of only(previous, element)) send(box, `${device}leave`, point, { relatedTarget: element });
    }
    send(element, `${device}over`, point, { ...held, relatedTarget: previous });
    for (const box of only(element, previous).reverse())
      send(box, `${device}enter`, point, { ...held, relatedTarget: previous });
  }
  for (const type of ['pointermove', 'mousemove']) send(element, type, point, held);
}

export function focusOnPress(element: Element, detail: number): void {
  const next = focusableAround(element);
  moveFocus(next);
  if (!next || !(textBoxOf(next) ?? editingHostOf(next))) return;
  if (detail > 1) selectAll(next);
  else placeCaret(next, 'end');
}

/** A list box picks its option on the press, which a made-up event does not do. */
function pickOption(element: Element, { ctrlKey, metaKey, shiftKey }: EventModifierInit): void {
  const select = element.closest('select');
  if (!(element instanceof HTMLOptionElement) || !select) return;
  const ends = [select.selectedIndex, element.index];
  if (select.multiple && (ctrlKey || metaKey)) element.selected = !element.selected;
  else if (select.multiple && shiftKey && select.selectedIndex >= 0)
    for (const option of select.options)
      option.selected = option.index >= Math.min(...ends) && option.index <= Math.max(...ends);
  else select.selectedIndex = element.index;
  for (const type of ['input', 'change']) select.dispatchEvent(new Event(type, { bubbles: true }));
}

/** Where a click on `element` lands, at `wanted` if it still shows there, and on which of its parts. */
export function landing(element: Element, wanted: Point): { point: Point; hit: Element } {
  const point = isFreeOn(element, wanted) ? wanted : freeSpotOn(element);
  const under = elementAt(point) ?? element;
  return { point, hit: under.shadowRoot?.contains(element) ? element : under };
}

function letGo(point: Point, side: Click['button']): void {
  for (const type of ['pointerup', 'mouseup'])
    send(document.documentElement, type, point, { button: side === 'left' ? 0 : 2 });
}

/** Ends a click whose target has gone or is out of reach. */
class TargetLost extends Error {}

/**
 * The events of a click from the press on, but for those that the page has `had`, as in "mouseup 2" for that of the
 * second press. With `staysDown` it ends before the release, and adds to `had`. No event goes to anything else: when the target is lost, the button is only let go.
 */
export function finishClick(
  aimed: AimedElement,
  how: Click,
  had = new Set<string>(),
  { staysDown = false } = {},
): Effect {
  const { button: side, count, modifiers = [] } = how;
  const keys = flagsOf(modifiers);
  const [button, buttons] = side === 'left' ? [0, 1] : [2, 2];
  const lastType = side === 'left' ? 'click' : 'auxclick';
  let { point } = how;
  let hit: Element | undefined;
  let press = 1;
  const current = (pressed: boolean): Element => {
    const { element } = aimed;
    if (!aimed.follow({ pressed, point })) throw new TargetLost();
    // What covers the target once it has been pressed is the page's answer to that.
    if (!hit && had.size) hit = leadsTo(elementAt(point), aimed.element) ? undefined : aimed.element;
    if (!hit?.isConnected || (aimed.element !== element && hit !== aimed.element))
      ({ point, hit } = landing(aimed.element, point));
    return hit;
  };
  const hasHad = (type: string): boolean => had.has(`${type} ${press}`);
  function sendNow(type: string, init: PointerEventInit, pressed = true): boolean {
    if (hasHad(type)) return true;
    const proceeds = send(current(pressed), type, point, { button, ...keys, ...init });
    if (staysDown) had.add(`${type} ${press}`);
    return proceeds;
  }

  let askedForMenu = hasHad('contextmenu');
  let wasReleased = had.has(`pointerup ${count}`);

  function pressAndRelease(detail: number): void {
    const asMouse = sendNow('pointerdown', { buttons, pressure: 0.5 }, false);
    if (!hasHad('mousedown') && !hasHad('pointerup') && (!asMouse || sendNow('mousedown', { buttons, detail }))) {
      focusOnPress(current(true), detail);
      if (side === 'left') pickOption(current(true), keys);
    }
    if (side === 'right') {
      sendNow('contextmenu', { buttons });
      askedForMenu = true;
    }
    if (staysDown) return;
    sendNow('pointerup', {});
    wasReleased = detail === count;
    if (asMouse) sendNow('mouseup', { detail });
    const proceeds = sendNow(lastType, { detail });
    const labelled = proceeds && side === 'left' && hit && !focusableAround(hit) && hit.closest('label')?.control;
    if (labelled) moveFocus(labelled);
  }

  let cutShort: Effect['cutShort'];
  const openings = catchingNewTabs(elementAt(point) ?? aimed.element, () => {
    try {
      for (; press <= count; press++) {
        if (!hasHad(lastType)) pressAndRelease(press);
        if (press === 2 && side === 'left') sendNow('dblclick', { detail: 2 }, false);
      }
    } catch (error) {
      if (!(error instanceof TargetLost) && !hasCode(error, 'TARGET_NOT_ACTIONABLE')) throw error;
      // A right click has done its work once the menu is asked for, and so has a click on an option that closes its
      // list on the release.
      const isDone = askedForMenu || (wasReleased && !isVisible(aimed.element));
      if (!isDone) cutShort = aimed.wasReplaced(point) ? 'replaced' : 'gone';
      letGo(point, side);
    }
  });
  return { point, openings, cutShort };
}

/** Moves the pointer onto the target, and tells where it is then. Refuses a target that goes as the pointer comes. */
export function approach(aimed: AimedElement, wanted: Point): { point: Point; hit: Element } {
  const first = landing(aimed.element, wanted);
  moveOnto(first.hit, first.point);
  if (!aimed.follow({ pressed: false, point: first.point })) throw targetChanged();
  return landing(aimed.element, first.point);
}

/** Everything that a mouse sends from coming onto the target to the end of the click. */
export function click(aimed: AimedElement, how: Click, closed?: AbortSignal): Effect | Promise<Effect> {
  const { point } = approach(aimed, how.point);
  const control = controlOf(aimed.element);
  const warnings = how.button === 'left' && onlyOpensPicker(aimed.element) ? [PICKER_WARNING] : [];
  const { modifiers = [], holdMs } = how;
  const sendModifier = (type: 'keydown' | 'keyup', name: Modifier, held: Modifier[]): boolean =>
    sendKey(focused(), type, { ...plainKeystroke(name), ...flagsOf(held) });
  for (const [at, name] of modifiers.entries()) sendModifier('keydown', name, modifiers.slice(0, at + 1));
  const had = new Set<string>();
  const pressed = holdMs ? finishClick(aimed, { ...how, point }, had, { staysDown: true }) : undefined;
  function release(): Effect {
    // A call that was stopped only lets the button go.
    if (closed?.aborted) letGo(point, how.button);
    const effect = pressed?.cutShort || closed?.aborted ? pressed : finishClick(aimed, { ...how, point }, had);
    for (const [at, name] of [...modifiers.entries()].reverse()) sendModifier('keyup', name, modifiers.slice(0, at));
    return { control, warnings, ...effect };
  }
  if (!holdMs) return release();
  const stopped = new Promise((wake) => closed?.addEventListener('abort', wake));
  return Promise.race([QUEUES.timer.wait(holdMs), stopped]).then(release);
}

export async function hover(aimed: AimedElement, wanted: Point): Promise<Effect> {
  const warnings = await prepareHoverStyles(aimed.element);
  if (!aimed.follow({ pressed: false, point: wanted })) throw targetChanged();
  const { point, hit } = landing(aimed.element, wanted);
  const control = controlOf(aimed.element);
  moveOnto(hit, point);
  return { control, point, warnings };
}

/** The pointer has gone to another document. */
export function leave(): void {
  const previous = hovered?.deref();
  hovered = undefined;
  endHoverStyles();
  if (!previous?.isConnected) return;
  const outside = { x: -1, y: -1 };
  for (const device of ['pointer', 'mouse']) {
    send(previous, `${device}out`, outside);
    for (const box of [previous, ...ancestorsOf(previous)]) send(box, `${device}leave`, outside);
  }
}
