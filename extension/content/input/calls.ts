import type { Point } from '../../../protocol/model/geometry.ts';
import { LastingError, TabshotError } from '../../../protocol/rpc/errors.ts';
import type { InputCalls, TabStep } from '../../messages/input-calls.ts';
import { currentValue, holdsValue, isDisabled } from '../dom/fields.ts';
import { focused, focusedIn } from '../dom/focused.ts';
import { elementAt } from '../dom/hit-test.ts';
import { refocus } from '../dom/mute-blur.ts';
import { elementOf, lookUp, refOf } from '../dom/refs.ts';
import { isFrame, isVisible, shadowRootOfAnyHost } from '../dom/tree.ts';
import { controlOf, mention } from '../read/describe.ts';
import { isSensitive, noteMaskedFields } from '../sensitive/sensitive-fields.ts';
import { AimedElement, elementFor, targetChanged } from './aim.ts';
import { destinationOfClick, destinationOfKey } from './destination.ts';
import { ensureFocusHeard, moveFocus } from './focus.ts';
import { press } from './keyboard.ts';
import { catchingNewTabs, post } from './new-tabs.ts';
import { click, hover, leave } from './pointer.ts';
import {
  firstFreeSpot,
  freeSpotOn,
  intoFrame,
  liesOnFrame,
  notActionable,
  outOfFrame,
  scrollToMiddle,
  showsDocument,
} from './reach.ts';
import { mainFrame, scrollPage, scrollToText } from './scrolling.ts';
import { tabFrom } from './tab-order.ts';

const focusOutOfReach = (): LastingError =>
  new LastingError(
    'TARGET_NOT_ACTIONABLE',
    'No key was pressed, as the focus is in a frame that agents cannot reach, such as one in a closed shadow root or of a blocked site. Press Tab or click elsewhere to leave it.',
  );

export function enabled(element: Element): Element {
  if (isDisabled(element))
    throw notActionable(`${mention(element)} is disabled. Something else may have to be done first.`);
  return element;
}

/** The value of a sensitive field never leaves its document. */
export const shareableValue = (field: Element): string | undefined =>
  isSensitive(field) || !(holdsValue(field) || field.hasAttribute('aria-checked')) ? undefined : currentValue(field);

function destinationAt(point: Point): string | undefined {
  const hit = elementAt(point, shadowRootOfAnyHost);
  return hit ? destinationOfClick(hit) : undefined;
}

/** A click that is held ends early when `closed` aborts. */
export const clickCall =
  (closed?: AbortSignal): InputCalls['click'] =>
  ({ aim, ...how }) => {
    const aimed = new AimedElement(aim);
    enabled(aimed.element);
    return click(aimed, how, closed);
  };

export const inputCalls: InputCalls = {
  pointerTarget({ aim, mayBeDisabled }) {
    noteMaskedFields();
    const element = elementFor(aim);
    const control = controlOf(mayBeDisabled ? element : enabled(element));
    const spot = 'point' in aim ? aim.point : isVisible(element) && firstFreeSpot(element);
    return spot && !liesOnFrame(spot) ? { control, spot, destination: destinationAt(spot) } : { control };
  },
  focusedControl(ref) {
    noteMaskedFields();
    return controlOf(elementOf(ref));
  },
  spotToClick(aim) {
    if (!('point' in aim)) return freeSpotOn(elementFor(aim));
    if (liesOnFrame(aim.point))
      throw new LastingError('TARGET_NOT_ACTIONABLE', 'The point is on a frame that extensions cannot reach.');
    return aim.point;
  },
  destinationOfClick: destinationAt,
  destinationOfKey: (key) => destinationOfKey(focused(), key),
  fieldValue: (ref) => shareableValue(elementOf(ref)),
  focused: () => ({ ref: refOf(focused()), isFrame: isFrame(focused()) }),
  elementAt(point) {
    const element = elementAt(point);
    if (element) return { ref: refOf(element), inFrame: isFrame(element) ? intoFrame(element, point) : undefined };
    throw new TabshotError(
      'INVALID_INPUT',
      `The point is outside the viewport of ${innerWidth} by ${innerHeight} CSS pixels.`,
    );
  },
  freeSpotOn: (ref) => freeSpotOn(elementOf(ref)),
  outOfFrame: ({ owner, point }) => outOfFrame(elementOf(owner), point),
  scrollToMiddle({ ref, text }) {
    scrollToMiddle(elementOf(ref));
    if (text) scrollToText(elementOf(ref), text);
  },
  mainFrame,
  scrollPage: ({ to, pane }) => scrollPage(to, pane ? elementOf(pane) : undefined),

  moveFocus: (ref) => moveFocus(ref ? elementOf(ref) : null),
  tabFrom: ({ ref, back }) => tabFrom(ref ? elementOf(ref) : null, back),
  hover: ({ aim, point }) => hover(new AimedElement(aim), point),
  leave,
  click: clickCall(),
  press({ ref, stroke }) {
    const element = focused();
    if (element !== lookUp(ref)) throw targetChanged();
    // The key would go to the frame's element, and the document in it would hear nothing. Tab is the way out.
    if (showsDocument(focusedIn(element)) && stroke.key !== 'Tab') throw focusOutOfReach();
    refocus(element);
    ensureFocusHeard();
    const valueBefore = shareableValue(element);
    let tabStep: TabStep | undefined;
    const openings = catchingNewTabs(element, () => {
      tabStep = press(stroke);
    });
    return { openings, tabStep, valueBefore, value: shareableValue(element) };
  },
  post,
};
