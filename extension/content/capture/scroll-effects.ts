import { bottom, type Rect } from '../../../protocol/model/geometry.ts';
import type { Overrides, Styles } from '../dom/overrides.ts';
import { boxOf, clippersOf, type Scroller } from '../dom/scrollers.ts';
import type { Survey } from '../settle/survey.ts';

/** More siblings than this that a script places are the recycled rows of a list. */
const MAX_LAYERS = 3;

/** A scroll or view timeline, which TypeScript's library does not describe. Only a view timeline has the offsets. */
interface ScrollTimeline extends AnimationTimeline {
  source: Element | null;
  axis: string;
  startOffset?: CSSUnitValue | null;
  endOffset?: CSSUnitValue | null;
}

const followsScrolling = (timeline: AnimationTimeline | null): timeline is ScrollTimeline =>
  timeline !== null && 'source' in timeline;

/** Times on a scroll timeline are percentages. */
const percent = (time: CSSNumberish | null | undefined): number => Number.parseFloat(String(time));

/** How far its timeline has run when the reader has the element in the middle of the window, from 0 to 100. */
function progressInSight(timeline: ScrollTimeline, target: Element, scroller: Scroller): number {
  const [box, window] = [boxOf(target), scroller.window()];
  const { boxes, inDocument } = clippersOf(target);
  const scrollsAlong = scroller.element === document.documentElement ? inDocument : boxes.includes(scroller.element);
  const top = box.y - window.y + scroller.position().y;
  // What starts in the upper half of the first screen is as the page opens.
  const position = scrollsAlong && top > window.height / 2 ? top + (box.height - window.height) / 2 : 0;
  const [start, end] = [
    timeline.startOffset?.value ?? 0,
    timeline.endOffset?.value ?? scroller.content().height - window.height,
  ];
  return (100 * (position - start)) / Math.max(1, end - start);
}

/** Holds still what the page draws differently at each scroll position, which would not line up from tile to tile. */
export class ScrollEffects {
  readonly #seen = new WeakSet<Animation>();
  /** What lies across the lower edge of the last tile, and how that tile shows it. */
  #across = new Map<Element, Styles>();

  constructor(
    private readonly survey: Survey,
    private readonly overrides: Overrides,
  ) {}

  /** Stops each animation that these scrollers drive where the reader would see it best. Says whether there were any. */
  holdAnimations(scrollers: Scroller[]): boolean {
    let held = false;
    for (const animation of [...this.survey.roots].flatMap((root) => root.getAnimations())) {
      const { timeline, effect } = animation;
      if (this.#seen.has(animation) || !followsScrolling(timeline) || !/block|y/.test(timeline.axis)) continue;
      const source = timeline.source === document.scrollingElement ? document.documentElement : timeline.source;
      const scroller = scrollers.find(({ element }) => element === source);
      if (!scroller || !(effect instanceof KeyframeEffect) || !effect.target || animation.startTime === null) continue;
      const elapsed = progressInSight(timeline, effect.target, scroller) - percent(animation.startTime);
      this.overrides.holdAt(effect, elapsed / percent(effect.getComputedTiming().endTime));
      this.#seen.add(animation);
      held = true;
    }
    return held;
  }

  /** Notes the pictures and backgrounds that the tile just taken has only the upper part of. */
  mark(shown: Rect): void {
    const y = bottom(shown) - 1;
    const hit = [0.2, 0.5, 0.8].flatMap((share) => document.elementsFromPoint(shown.x + shown.width * share, y));
    const across = [...new Set([...hit, ...this.survey.floating])].filter((element) => {
      const box = boxOf(element);
      return box.y < y && bottom(box) > y + 2;
    });
    this.#across = new Map(
      across.map((element) => {
        const { backgroundPosition, transform, translate } = getComputedStyle(element);
        // Text or a canvas that a script moves is content, as in a virtual list.
        const isLayer =
          element.childElementCount <= MAX_LAYERS &&
          boxOf(element).height < shown.height * 2 &&
          !element.textContent?.trim() &&
          !element.matches('canvas, :has(canvas)');
        return [element, { 'background-position': backgroundPosition, ...(isLayer && { transform, translate }) }];
      }),
    );
  }

  /** Puts back what a parallax script has shifted since that tile. Says whether there was anything. */
  holdParallax(changed: Element[], moved: Element[]): boolean {
    let held = false;
    for (const element of changed) {
      const before = this.#across.get(element);
      if (!before) continue;
      const style = getComputedStyle(element);
      const isLayer =
        moved.includes(element) &&
        moved.filter(({ parentNode }) => parentNode === element.parentNode).length <= MAX_LAYERS;
      const shifted = Object.entries(before).filter(
        ([property, value]) =>
          (isLayer || property === 'background-position') && style.getPropertyValue(property) !== value,
      );
      if (shifted.length) this.overrides.set(element, Object.fromEntries(shifted));
      held ||= shifted.length > 0;
    }
    return held;
  }
}
