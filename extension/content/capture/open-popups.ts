// Menus, lists and tooltips that are open as a full page begins. Scrolling closes them, or they follow the window and
// not their button. So they are grabbed before any scrolling (background/capture/popups.ts), and this says where they go.
import {
  contains,
  intersect,
  moved,
  overlaps,
  type Point,
  type Rect,
  union,
} from '../../../protocol/model/geometry.ts';
import type { PopupPlace, SubjectSpec, View } from '../../messages/capture-calls.ts';
import { HOVERED } from '../dom/css-rules.ts';
import { focused } from '../dom/focused.ts';
import { isLeftOutOfTile, Overrides } from '../dom/overrides.ts';
import { elementOf } from '../dom/refs.ts';
import { boxOf, shareOfViewport, viewportRect } from '../dom/scrollers.ts';
import { ancestorsOf, holds, isDrawn, parentOf, queryAll } from '../dom/tree.ts';
import { boxWithShadow, childBoxes, paintedIn } from '../layout/painted.ts';
import { scrollBoxesIn } from '../layout/scroll-boxes.ts';
import { Survey } from '../settle/survey.ts';
import { padded } from './element-box.ts';
import { UNSEEN } from './pin-kinds.ts';

const MENU = '[role="menu"], [role="listbox"], [role="tooltip"], :popover-open';
/** In CSS pixels. The most that lies between a popup and what opened it. */
const GAP = 24;
/** What is as wide or as high as this share of the window is a bar, a drawer or a backdrop. */
const LARGE = 0.8;

interface Popup {
  element: Element;
  /** What it covered of the viewport. */
  from: Rect;
  /** What opened it and the elements around that, each with where it stood. The first that is still there counts. */
  anchors: { anchor: Element; origin: Point }[];
  /** Whether it is kept out of the tiles, which needs the page to say that it is a popup. Others are put back if they close. */
  isLifted: boolean;
  place?: Pick<PopupPlace, 'subject' | 'to'>;
}

const isInHiddenPin = (element: Element): boolean => [element, ...ancestorsOf(element)].some(isLeftOutOfTile);

const hasClosed = (element: Element): boolean =>
  !element.checkVisibility({ visibilityProperty: true, opacityProperty: !isInHiddenPin(element) });

const hasRole = (element: Element, selector: string): boolean =>
  element.matches(selector) || [...element.querySelectorAll(selector)].some(isDrawn);

const hasPosition = (element: Element, position: RegExp): boolean => position.test(getComputedStyle(element).position);

/** Where an element's content starts in the viewport. */
function originOf(element: Element): Point {
  const box = boxOf(element);
  return element === document.scrollingElement ? box : moved(box, -element.scrollLeft, -element.scrollTop);
}

function isBeside(popup: Element, opener: Element): boolean {
  const [box, own] = [boxOf(popup), boxOf(opener)];
  // The rows of a virtual list float beside each other too.
  const isRow = [opener, ...ancestorsOf(opener)].some(
    (outer) => parentOf(outer) === parentOf(popup) && hasPosition(outer, /absolute/),
  );
  return overlaps(box, padded(own, GAP)) && !contains(own, box) && !isRow && !holds(popup, opener);
}

/** For a menu that names no button: what lies at its upper edge, under any backdrop. */
function elementBeneath(popup: Element): Element {
  const { x, y, width } = boxOf(popup);
  const isBackdrop = (one: Element): boolean => hasPosition(one, /fixed/) && shareOfViewport(boxOf(one)) > LARGE;
  const stack = document.elementsFromPoint(x + width / 2, Math.max(0, y - 1));
  return stack.find((one) => !holds(popup, one) && !isBackdrop(one)) ?? document.documentElement;
}

/** With its shadow, unless that falls on a pinned bar, which is somewhere else in the picture. */
function reachOf(popup: Element, anchor: Element, pins: Element[]): Rect {
  const parts = [popup, ...childBoxes(popup)];
  const box = paintedIn(popup).reduce((all, painted) => union(all, painted.box), boxOf(popup));
  const shadow = parts.map(boxWithShadow).reduce(union, box);
  const isScrolled = scrollY > 0 || [...ancestorsOf(anchor)].some(({ scrollTop }) => scrollTop > 0);
  const isOnPin = (pin: Element): boolean =>
    !holds(popup, pin) &&
    (holds(pin, anchor) || (!holds(pin, popup) && overlaps(boxOf(pin), shadow) && paintedIn(pin).length > 0));
  return isScrolled && pins.some(isOnPin) ? box : shadow;
}

function findPopups(): Popup[] {
  const viewport = viewportRect();
  const isInView = (element: Element): boolean => isDrawn(element) && overlaps(boxOf(element), viewport);
  const focus = focused();
  const expanded = queryAll('[aria-expanded="true"]').filter(isInView);
  const hovered = document.querySelector(HOVERED) ? queryAll(HOVERED).slice(-1) : [];
  const pointed = [focus, ...hovered].filter((one) => !one.matches('html, body'));
  if (expanded.length + pointed.length === 0) return [];

  const { floating, sticky } = new Survey({ nearView: true });
  const inView = [...floating].filter(isInView);
  const pins = [...sticky, ...inView.filter((one) => hasPosition(one, /fixed/))];
  const popups = inView.flatMap((element): Popup[] => {
    const box = boxOf(element);
    if (box.width > viewport.width * LARGE || box.height > viewport.height * LARGE) return [];
    const isMenu = hasRole(element, MENU);
    const mayOpen = isMenu || hasPosition(element, /absolute/);
    const button =
      mayOpen || hasRole(element, '[role="dialog"]') ? expanded.find((one) => isBeside(element, one)) : undefined;
    const anchor =
      button ??
      (isMenu && holds(element, focus) ? elementBeneath(element) : undefined) ??
      (mayOpen ? pointed.find((one) => isBeside(element, one)) : undefined);
    if (!anchor || paintedIn(element).length === 0) return [];
    // The tiles can show more than the screen does of what scrolls, or sticks out of the window.
    const isWhole =
      contains(viewport, box) && ((isMenu && button !== undefined) || scrollBoxesIn(element).length === 0);
    // A header takes its own menu along.
    const isInPin = pins.some((pin) => holds(pin, element) && holds(pin, anchor));
    return [
      {
        element,
        from: intersect(reachOf(element, anchor, pins), viewport),
        anchors: [anchor, ...ancestorsOf(anchor)].map((one) => ({ anchor: one, origin: originOf(one) })),
        isLifted: isWhole && !isInPin && (isMenu || button !== undefined),
      },
    ];
  });
  return popups.filter(
    ({ element }) => !popups.some((outer) => outer.element !== element && holds(outer.element, element)),
  );
}

export class OpenPopups {
  readonly #overrides = new Overrides();
  readonly #popups = findPopups();

  get count(): number {
    return this.#popups.length;
  }

  /** Call it once they have been grabbed. */
  hide(): void {
    for (const { element, isLifted } of this.#popups) if (isLifted) this.#overrides.set(element, UNSEEN);
  }

  show(): void {
    this.#overrides.undoAll();
  }

  /** Notes where the popups belong whose buttons are in the tile just taken. */
  locate(subject: SubjectSpec, { box, window }: View): void {
    for (const popup of this.#popups) {
      const stood = popup.anchors.find(({ anchor }) => anchor.checkVisibility());
      if (!stood || isInHiddenPin(stood.anchor)) continue;
      if (subject.kind !== 'document' && !holds(elementOf(subject.ref), stood.anchor)) continue;
      const now = originOf(stood.anchor);
      const to = moved(popup.from, now.x - stood.origin.x, now.y - stood.origin.y);
      if (overlaps(to, window)) popup.place = { subject, to: moved(to, -box.x, -box.y) };
    }
  }

  /** Where the popups go that the tiles lack, and whether any has closed. */
  finish(): { places: PopupPlace[]; closed: boolean } {
    this.show();
    const lacking = this.#popups.filter(({ element, isLifted }) => isLifted || hasClosed(element));
    return {
      places: lacking.flatMap(({ from, place }) => (place ? [{ ...place, from }] : [])),
      closed: lacking.some(({ element }) => hasClosed(element)),
    };
  }
}
