import type { Control } from '../../../protocol/calls/act.ts';
import type { Point } from '../../../protocol/model/geometry.ts';
import type { Keystroke } from '../../../protocol/model/keys.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { currentValue, holdsValue, isDisabled } from '../dom/fields.ts';
import { refocus } from '../dom/mute-blur.ts';
import { elementOf, refOf } from '../dom/refs.ts';
import { isFrame, isVisible } from '../dom/tree.ts';
import { controlOf, mention } from '../read/describe.ts';
import { type Line, outline } from '../read/outline.ts';
import { isSensitive, noteMaskedFields } from '../sensitive/sensitive-fields.ts';
import { Motion } from '../settle/motion.ts';
import { fieldFor, planFill } from './fill.ts';
import { focused, moveFocus } from './focus.ts';
import { press } from './keyboard.ts';
import { catchingNewTabs, type Opening, post } from './new-tabs.ts';
import { type Click, click } from './pointer.ts';
import { elementAt, freeSpotOn, intoFrame, leadsTo, notActionable, outOfFrame, scrollToMiddle } from './reach.ts';
import { scrollPage } from './scrolling.ts';
import { type TabStep, tabFrom } from './tab-order.ts';

/** What came of input, as far as the document can tell at once. */
export interface Effect {
  openings?: Opening[];
  value?: string;
  tabStep?: TabStep;
}

function enabled(ref: string): Element {
  const element = elementOf(ref);
  if (isDisabled(element))
    throw notActionable(`${mention(element)} is disabled. Something else may have to be done first.`);
  return element;
}

/** The value of a sensitive field never leaves its document. */
const shareableValue = (field: Element): string | undefined =>
  isSensitive(field) || !(holdsValue(field) || field.hasAttribute('aria-checked')) ? undefined : currentValue(field);

export function actCalls(closed: AbortSignal) {
  let motion: Motion | undefined;
  return {
    outline({ ref, maxChars }: { ref?: string; maxChars: number }): Line[] {
      noteMaskedFields();
      return outline(ref ? elementOf(ref) : (document.body ?? document.documentElement), maxChars);
    },
    mention: (ref: string): string => mention(elementOf(ref)),
    control(ref: string): Control {
      noteMaskedFields();
      return controlOf(enabled(ref));
    },
    /** Keys are sent even when the focus is on something disabled, so that Tab can leave it. */
    focusedControl(ref: string): Control {
      noteMaskedFields();
      return controlOf(elementOf(ref));
    },
    /** The field that a fill of `ref` goes to, and what must be in reach: its label, if it hides behind one. */
    fieldFor({ ref, text }: { ref: string; text: string }): { field: string; face: string } {
      const element = elementOf(ref);
      const field = fieldFor(element);
      if (!field)
        throw notActionable(`${mention(element)} is not a field that takes text. Use page_click, or pick a field.`);
      planFill(field, text);
      return { field: refOf(field), face: isVisible(field) ? refOf(field) : ref };
    },
    focused: (_: null): { ref: string; isFrame: boolean } => ({ ref: refOf(focused()), isFrame: isFrame(focused()) }),
    elementAt(point: Point): { ref: string; inFrame?: Point } {
      const element = elementAt(point);
      if (element) return { ref: refOf(element), inFrame: isFrame(element) ? intoFrame(element, point) : undefined };
      throw new TabshotError(
        'INVALID_INPUT',
        `The point is outside the viewport of ${innerWidth} by ${innerHeight} CSS pixels.`,
      );
    },
    freeSpotOn: (ref: string): Point => freeSpotOn(elementOf(ref)),
    outOfFrame: ({ owner, point }: { owner: string; point: Point }): Point => outOfFrame(elementOf(owner), point),
    scrollToMiddle: (ref: string): void => scrollToMiddle(elementOf(ref)),
    scrollPage,
    display: (_: null): { hidden: boolean; dpr: number } => ({ hidden: document.hidden, dpr: devicePixelRatio }),
    isMoving(since: number): boolean {
      motion ??= new Motion(closed);
      return motion.isMoving(since);
    },
    watchMotion(_: null): void {
      motion ??= new Motion(closed);
    },

    moveFocus: (ref: string | null): void => moveFocus(ref ? elementOf(ref) : null),
    tabFrom: ({ ref, back }: { ref: string | null; back: boolean }): TabStep =>
      tabFrom(ref ? elementOf(ref) : null, back),
    click({ ref, ...how }: Click & { ref: string }): Effect {
      const element = enabled(ref);
      // The element may have moved while the before frame was taken.
      const point = leadsTo(elementAt(how.point), element) ? how.point : freeSpotOn(element);
      const under = elementAt(point) ?? element;
      const hit = under.shadowRoot?.contains(element) ? element : under;
      return { openings: catchingNewTabs(hit, () => click(hit, { ...how, point })) };
    },
    fill({ ref, text }: { ref: string; text: string }): Effect {
      const field = enabled(ref);
      planFill(field, text)();
      return { value: shareableValue(field) };
    },
    press(stroke: Keystroke): Effect {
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
}
