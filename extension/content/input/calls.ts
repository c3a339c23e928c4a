import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { InputCalls, TabStep } from '../../messages/input-calls.ts';
import { currentValue, holdsValue, isDisabled } from '../dom/fields.ts';
import { focused } from '../dom/focused.ts';
import { refocus } from '../dom/mute-blur.ts';
import { elementOf, refOf } from '../dom/refs.ts';
import { isFrame, isVisible } from '../dom/tree.ts';
import { controlOf, mention } from '../read/describe.ts';
import { isSensitive, noteMaskedFields } from '../sensitive/sensitive-fields.ts';
import { fieldFor, planFill } from './fill.ts';
import { moveFocus } from './focus.ts';
import { press } from './keyboard.ts';
import { catchingNewTabs, post } from './new-tabs.ts';
import { click } from './pointer.ts';
import { elementAt, freeSpotOn, intoFrame, leadsTo, notActionable, outOfFrame, scrollToMiddle } from './reach.ts';
import { scrollPage } from './scrolling.ts';
import { tabFrom } from './tab-order.ts';

function enabled(ref: string): Element {
  const element = elementOf(ref);
  if (isDisabled(element))
    throw notActionable(`${mention(element)} is disabled. Something else may have to be done first.`);
  return element;
}

/** The value of a sensitive field never leaves its document. */
const shareableValue = (field: Element): string | undefined =>
  isSensitive(field) || !(holdsValue(field) || field.hasAttribute('aria-checked')) ? undefined : currentValue(field);

export const inputCalls: InputCalls = {
  control(ref) {
    noteMaskedFields();
    return controlOf(enabled(ref));
  },
  focusedControl(ref) {
    noteMaskedFields();
    return controlOf(elementOf(ref));
  },
  fieldFor({ ref, text }) {
    const element = elementOf(ref);
    const field = fieldFor(element);
    if (!field)
      throw notActionable(`${mention(element)} is not a field that takes text. Use page_click, or pick a field.`);
    planFill(field, text);
    return { field: refOf(field), face: isVisible(field) ? refOf(field) : ref };
  },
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
  scrollToMiddle: (ref) => scrollToMiddle(elementOf(ref)),
  scrollPage,

  moveFocus: (ref) => moveFocus(ref ? elementOf(ref) : null),
  tabFrom: ({ ref, back }) => tabFrom(ref ? elementOf(ref) : null, back),
  click({ ref, ...how }) {
    const element = enabled(ref);
    // The element may have moved while the before frame was taken.
    const point = leadsTo(elementAt(how.point), element) ? how.point : freeSpotOn(element);
    const under = elementAt(point) ?? element;
    const hit = under.shadowRoot?.contains(element) ? element : under;
    return { openings: catchingNewTabs(hit, () => click(hit, { ...how, point })) };
  },
  fill({ ref, text }) {
    const field = enabled(ref);
    planFill(field, text)();
    return { value: shareableValue(field) };
  },
  press(stroke) {
    const element = focused();
    refocus(element);
    let tabStep: TabStep | undefined;
    const openings = catchingNewTabs(element, () => {
      tabStep = press(stroke);
    });
    return { openings, tabStep, value: shareableValue(element) };
  },
  post,
};
