import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { InputCalls, TabStep } from '../../messages/input-calls.ts';
import { currentValue, holdsValue, isDisabled } from '../dom/fields.ts';
import { focused } from '../dom/focused.ts';
import { refocus } from '../dom/mute-blur.ts';
import { elementOf, lookUp, refOf } from '../dom/refs.ts';
import { isFrame, isVisible } from '../dom/tree.ts';
import { controlOf, mention } from '../read/describe.ts';
import { isSensitive, noteMaskedFields } from '../sensitive/sensitive-fields.ts';
import { AimedElement, elementFor, targetChanged } from './aim.ts';
import { checkedBy, fieldFor, planFill } from './fill.ts';
import { moveFocus } from './focus.ts';
import { press } from './keyboard.ts';
import { catchingNewTabs, post } from './new-tabs.ts';
import { click } from './pointer.ts';
import { elementAt, freeSpotOn, intoFrame, notActionable, outOfFrame, scrollToMiddle } from './reach.ts';
import { mainFrame, scrollPage } from './scrolling.ts';
import { tabFrom } from './tab-order.ts';

function enabled(element: Element): Element {
  if (isDisabled(element))
    throw notActionable(`${mention(element)} is disabled. Something else may have to be done first.`);
  return element;
}

function fieldOf(element: Element): Element {
  const field = fieldFor(element);
  if (field) return enabled(field);
  throw notActionable(`${mention(element)} is not a field that takes text. Use page_click, or pick a field.`);
}

/** The value of a sensitive field never leaves its document. */
const shareableValue = (field: Element): string | undefined =>
  isSensitive(field) || !(holdsValue(field) || field.hasAttribute('aria-checked')) ? undefined : currentValue(field);

export const inputCalls: InputCalls = {
  clickedControl(aim) {
    noteMaskedFields();
    return controlOf(enabled(elementFor(aim)));
  },
  focusedControl(ref) {
    noteMaskedFields();
    return controlOf(elementOf(ref));
  },
  filledControl({ aim, text }) {
    noteMaskedFields();
    const field = fieldOf(elementFor(aim));
    planFill(field, text);
    return { control: controlOf(field), checked: checkedBy(field, text) };
  },
  spotToClick: (aim) => ('point' in aim ? aim.point : freeSpotOn(elementFor(aim))),
  spotToFill(aim) {
    const element = elementFor(aim);
    const field = fieldOf(element);
    // A styled checkbox hides behind its label.
    return freeSpotOn(isVisible(field) ? field : element);
  },
  fieldValue: ({ ref, aim }) => shareableValue(aim && !lookUp(ref) ? fieldOf(elementFor(aim)) : elementOf(ref)),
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
  mainFrame,
  scrollPage,

  moveFocus: (ref) => moveFocus(ref ? elementOf(ref) : null),
  tabFrom: ({ ref, back }) => tabFrom(ref ? elementOf(ref) : null, back),
  click({ aim, ...how }) {
    const aimed = new AimedElement(aim);
    enabled(aimed.element);
    return click(aimed, how);
  },
  fill({ aim, text }) {
    const aimed = new AimedElement(aim);
    // Leaving the field before can make a list sort itself anew.
    moveFocus(fieldOf(aimed.element));
    if (!aimed.follow({ pressed: false })) throw targetChanged();
    const field = fieldOf(aimed.element);
    const control = controlOf(field);
    planFill(field, text)();
    return { control, value: shareableValue(field) };
  },
  press({ ref, stroke }) {
    const element = focused();
    if (element !== lookUp(ref)) throw targetChanged();
    refocus(element);
    const valueBefore = shareableValue(element);
    let tabStep: TabStep | undefined;
    const openings = catchingNewTabs(element, () => {
      tabStep = press(stroke);
    });
    return { openings, tabStep, valueBefore, value: shareableValue(element) };
  },
  post,
};
