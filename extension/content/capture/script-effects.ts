// A script can draw an element differently at each scroll position: parallax, a box that follows the window, a card that
// shows only while it is in view. In one picture each element must have one appearance. So:
//
// 1. `mark` notes the appearances in each tile.
// 2. At the next stop, `hints` tells the tile loop what has changed. The loop moves the seam up to above a block that has
//    appeared or has another colour, so that one tile has all of it (background/capture/tile-plan.ts).
// 3. `hold` gives what still reaches across the seam the appearance that the tile above has. A box that follows the
//    window thus stays behind where it was pictured, and nothing needs to be hidden.
//    One at the window's bottom is taken again with each seam instead, and so ends up in the last tile.
import { bottom, moved, overlaps, type Rect, right } from '../../../protocol/model/geometry.ts';
import type { Report } from '../../messages/capture-calls.ts';
import type { Overrides, Styles } from '../dom/overrides.ts';
import { boxOf, clippersOf } from '../dom/scrollers.ts';
import { anyShadowRoot, holds, walk } from '../dom/tree.ts';
import type { Survey } from '../settle/survey.ts';
import { type Appearance, appearanceOf, differenceOf, entranceStyles, visibilityOf } from './appearance.ts';

/** More elements than this without content, side by side or in one wrapper, are the rows of a list. */
const MAX_LAYERS = 3;
/** A fade that is held up has often taken its first step. */
const UNSEEN_BELOW = 0.05;

const hasAny = (styles: Styles): boolean => Object.keys(styles).length > 0;

/** The subject at one stop, in the viewport. */
export interface Stop {
  box: Rect;
  window: Rect;
  /** From the subject's corner: what this stop's tile is to add to the picture. Its top is the seam. */
  want: Rect;
}

export class ScriptEffects {
  /** What the page has changed since the last tile. */
  readonly changed = new Set<Element>();
  readonly #appearances = new Map<Element, Appearance>();
  /** What the page has changed at any stop, and so may change again. */
  readonly #reacting = new Set<Element>();
  readonly #held = new WeakSet<Element>();
  /** The appearances in the last shot. They count once the capture goes on, as the shot may yet be dropped. */
  #shot: { want: Rect; appearances: Map<Element, Appearance> } | undefined;
  #hasMarked = false;

  constructor(
    private readonly subject: Element,
    private readonly survey: Survey,
    private readonly overrides: Overrides,
    private readonly isHidden: (element: Element) => boolean,
  ) {}

  note(changed: Element[]): void {
    for (const element of changed) {
      this.changed.add(element);
      this.#reacting.add(element);
    }
  }

  isHeld(element: Element): boolean {
    return this.#held.has(element);
  }

  /** Notes what is in the window before the first scroll and is no part of the subject, in case it comes along. */
  markSurroundings(box: Rect, window: Rect): void {
    const outside = this.#elementsIn(window).filter((element) => this.#isOutside(element));
    for (const [element, appearance] of this.#appearancesOf(outside, box)) this.#appearances.set(element, appearance);
  }

  /** Call it before each scroll. */
  goTo(next: Rect | undefined): void {
    const shot = this.#shot;
    if (!shot || (shot.want.x === next?.x && shot.want.y === next.y)) return;
    this.#shot = undefined;
    this.#hasMarked = true;
    this.changed.clear();
    for (const [element, { box }] of this.#appearances) {
      const isRetaken = box.y >= shot.want.y && right(box) > shot.want.x && !this.#isOutside(element);
      if (isRetaken || !element.isConnected) this.#appearances.delete(element);
    }
    for (const [element, appearance] of shot.appearances) this.#appearances.set(element, appearance);
  }

  /** Notes the appearances in the shot just taken. */
  mark({ box, window, want }: Stop): void {
    // Reading all of a tile is slow. It is needed only for the first, before the page has shown what it changes.
    const all = this.#hasMarked || bottom(box) <= bottom(window) ? [] : this.#elementsIn(window);
    const atSeam = [0.2, 0.5, 0.8].flatMap((share) =>
      document.elementsFromPoint(window.x + window.width * share, bottom(window) - 1),
    );
    const seam = { ...window, y: bottom(window) - 1, height: 1 };
    const unhit = [...this.survey.floating, ...this.survey.unseen].filter((element) => overlaps(boxOf(element), seam));
    // What is in the next screen can move up into this one.
    const near = { ...window, height: window.height * 2 };
    const reacting = [...this.#reacting].filter((element) => overlaps(boxOf(element), near));
    this.#shot = { want, appearances: this.#appearancesOf([...all, ...atSeam, ...unhit, ...reacting], box) };
  }

  /** Sorts what has changed at this stop by how badly the last tile needs to be taken again for it. */
  hints(changed: Element[], { box, window, want }: Stop): Pick<Report, 'changed' | 'waiting'> {
    const hints: Pick<Report, 'changed' | 'waiting'> = { changed: [], waiting: [] };
    for (const element of changed.filter((one) => !this.#held.has(one))) {
      const before = this.#appearances.get(element);
      const change = before ? kindOfChange(before, appearanceOf(element, box)) : 'other';
      const place = boxOf(element);
      // At a tile's edge, a move may be an entrance that had yet to slide in.
      if (before && change === 'holdable')
        hints.waiting.push(before.box.y < want.y ? moved(before.box, box.x, box.y) : place);
      // A tall wrapper changes whenever something in it does.
      else if (change === 'torn' || place.height <= window.height) hints.changed.push(place);
    }
    return hints;
  }

  /** Makes this stop fit the tile above. Says whether it changed anything, and whether something still does not fit. */
  hold({ box, window, want }: Stop): { held: boolean; mismatched: boolean } {
    const result = { held: false, mismatched: false };
    const seam = want.y;
    for (const [element, before] of this.#appearances) {
      const place = moved(boxOf(element), -box.x, -box.y);
      const isAbove = before.box.y < seam;
      const isAcross = isAbove && bottom(before.box) > seam + 1;
      const isOutside = this.#isOutside(element);
      const hasCrossed = isAbove ? bottom(place) > seam + 1 : place.y < seam - 1;
      if (!(isAcross || hasCrossed || isOutside) || !element.checkVisibility() || this.isHidden(element)) continue;
      const now = appearanceOf(element, box);
      const { placement, fading, background, isRecoloured } = differenceOf(before, now);
      if (hasAny(placement) && !this.#isLayer(element, before, now, window)) continue;
      if (visibilityOf(before) < UNSEEN_BELOW) {
        result.mismatched ||= isAcross && visibilityOf(now) >= UNSEEN_BELOW;
        continue;
      }
      // A colour is not held, as the text on it may have changed with it.
      result.mismatched ||= isAcross && isRecoloured;
      // A card whose own entrance takes it back over its threshold flickers, so it may match now and not in the shot.
      const mayFlicker = this.survey.unseen.has(element) && this.#reacting.has(element) && !this.#held.has(element);
      const steady = mayFlicker && this.#isLayer(element, before, now, window) && entranceStyles(before);
      const styles = { ...placement, ...(isAcross && { ...steady, ...fading, ...background }) };
      if (!hasAny(styles)) continue;
      this.overrides.set(element, styles);
      this.#held.add(element);
      result.held = true;
    }
    return result;
  }

  #elementsIn(window: Rect): Element[] {
    // What floats can be in the window while its parent is far below.
    const found = new Set([...this.survey.floating].filter((element) => overlaps(boxOf(element), window)));
    const visit = (element: Element): boolean => {
      const box = boxOf(element);
      if (overlaps(box, window)) found.add(element);
      return box.y < bottom(window) && element.localName !== 'svg';
    };
    walk(document.documentElement, visit, anyShadowRoot);
    return [...found];
  }

  #isOutside(element: Element): boolean {
    return !holds(this.subject, element) && !holds(element, this.subject);
  }

  #appearancesOf(elements: Element[], box: Rect): Map<Element, Appearance> {
    const isPin = (element: Element): boolean =>
      getComputedStyle(element).position === 'fixed' || this.isHidden(element);
    return new Map([...new Set(elements)].flatMap((one) => (isPin(one) ? [] : [[one, appearanceOf(one, box)]])));
  }

  /** Whether an element that has moved is the same thing in another place, and not the page's way to scroll. */
  #isLayer(element: Element, before: Appearance, now: Appearance, window: Rect): boolean {
    if (before.content !== now.content || element.matches('canvas, :has(canvas)')) return false;
    // A smooth-scroll library's wrapper that has not arrived yet.
    if (now.box.height > window.height && !clippersOf(element).inDocument) return false;
    if (now.content) return true;
    const siblings = [...(element.parentNode?.children ?? [])].filter((sibling) => this.#reacting.has(sibling));
    return Math.max(siblings.length, element.childElementCount) <= MAX_LAYERS;
  }
}

/** `holdable` for an element that has only moved or faded, and `torn` for one that no seam should cut. */
function kindOfChange(before: Appearance, now: Appearance): 'holdable' | 'torn' | 'other' {
  const { placement, fading, background, hasAppeared, isRecoloured } = differenceOf(before, now);
  if (hasAppeared || isRecoloured) return 'torn';
  return hasAny({ ...placement, ...fading, ...background }) && before.content === now.content ? 'holdable' : 'other';
}
