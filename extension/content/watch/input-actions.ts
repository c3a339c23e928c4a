// Which of a document's events are something that an agent did.
import { isCharacter, MODIFIERS } from '../../../protocol/model/keys.ts';
import type { InputAction } from '../../messages/watcher-messages.ts';
import { CONTROLS, currentValue, holdsValue, isInput, takesText } from '../dom/fields.ts';
import { focusedIn } from '../dom/focused.ts';
import { isVisible } from '../dom/tree.ts';
import { controlOf } from '../read/describe.ts';
import { noteMaskedFields } from '../sensitive/sensitive-fields.ts';

const MAX_VALUE = 10_000;
const EDITING_KEYS = ['Backspace', 'Delete', 'Dead', 'Process', 'Unidentified'];

const lastValues = new WeakMap<Element, string>();
/** The latest click or key, unless the pointer has been pressed since. */
let last: { event: Event; element: Element } | undefined;

/** Whether this is the one click that the browser itself sends after a key, or after a click on a label. */
function isEcho(event: Event, element: Element): boolean {
  if (event.type !== 'click' || !(event instanceof MouseEvent) || !last || last.event.defaultPrevented) return false;
  if (last.event.type === 'keydown') return event.isTrusted && event.detail === 0;
  return last.element !== element && last.element.closest('label')?.control === element;
}

function pointerAction(event: MouseEvent, element: Element): InputAction | undefined {
  if (!event.isTrusted && !isVisible(element)) return undefined;
  const { x, y, width, height } = element.getBoundingClientRect();
  // `element.click()` names no point.
  const aimed = event.clientX !== 0 || event.clientY !== 0;
  const point = aimed ? { x: event.clientX, y: event.clientY } : { x: x + width / 2, y: y + height / 2 };
  if (event.type === 'pointerdown') return { kind: 'press', point };
  const kind = event.type === 'contextmenu' ? 'rightclick' : event.type === 'dblclick' ? 'dblclick' : 'click';
  const control = controlOf(holdsValue(element) ? element : (element.closest(CONTROLS) ?? element));
  return { kind, point, count: event.detail, control };
}

function keyAction(event: KeyboardEvent, element: Element): InputAction | undefined {
  const { key } = event;
  if (!key || event.repeat || event.isComposing || key in MODIFIERS || /^(AltGraph|CapsLock)$/.test(key)) return;
  const types = isCharacter(key) && !event.metaKey && event.ctrlKey === event.altKey;
  if (takesText(element) && (types || EDITING_KEYS.includes(key))) return;
  const control = controlOf(element);
  // Any other element may be a field of the page's own making, for a PIN say.
  const harmless = !control.sensitive && (!types || key === ' ' || element.matches(`html, body, ${CONTROLS}`));
  const held = Object.entries(MODIFIERS).flatMap(([name, flag]) => (event[flag] ? [name] : []));
  const name = [...held, key === ' ' ? 'Space' : key.slice(0, 30)].join('+');
  return { kind: 'key', key: isCharacter(key) && !harmless ? undefined : name, control };
}

function editAction(event: Event, field: Element): InputAction | undefined {
  // The click or key that toggles a box is the record of it.
  if (!holdsValue(field) || isInput(field, 'checkbox', 'radio', 'hidden')) return undefined;
  const value = currentValue(field);
  if (lastValues.get(field) === value) return undefined;
  lastValues.set(field, value);
  const control = controlOf(field);
  const byKey =
    control.takesText &&
    (value.length === 1 ||
      (event instanceof InputEvent && (event.data?.length === 1 || event.inputType.startsWith('delete'))));
  return { kind: 'input', value: control.sensitive ? undefined : value.slice(0, MAX_VALUE), byKey, control };
}

/** Whether a script sent the event while it handled one that has been taken, as a styled upload button does. */
export const isNested = (event: Event): boolean =>
  !event.isTrusted && last !== undefined && last.event.eventPhase !== Event.NONE && last.event.type !== 'keydown';

export function inputActionOf(event: Event, target: Element): InputAction | undefined {
  if (event.type === 'input' || event.type === 'change') return editAction(event, focusedIn(target));
  if (event.type === 'pointerdown') last = undefined;
  if (isEcho(event, target)) {
    last = { event, element: target };
    return undefined;
  }
  const action =
    event instanceof MouseEvent
      ? pointerAction(event, target)
      : event instanceof KeyboardEvent
        ? keyAction(event, focusedIn(target))
        : undefined;
  if (!action || action.kind === 'press') return action;
  last = { event, element: target };
  // The page's handlers run next, and may unmask a password.
  noteMaskedFields();
  return action;
}
