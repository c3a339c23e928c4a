import type { Overrides } from '../dom/overrides.ts';
import { boxOf, clippersOf, type Scroller } from '../dom/scrollers.ts';
import type { Survey } from '../settle/survey.ts';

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

/**
 * CSS animations that follow the scroll position would not line up from tile to tile. This stops each one that these
 * scrollers drive where the reader would see it best, and says whether there were any. One that is held has no target.
 */
export function holdScrollAnimations(scrollers: Scroller[], survey: Survey, overrides: Overrides): boolean {
  let held = false;
  for (const { timeline, effect, startTime } of [...survey.roots].flatMap((root) => root.getAnimations())) {
    if (!followsScrolling(timeline) || !/block|y/.test(timeline.axis)) continue;
    const source = timeline.source === document.scrollingElement ? document.documentElement : timeline.source;
    const scroller = scrollers.find(({ element }) => element === source);
    if (!scroller || !(effect instanceof KeyframeEffect) || !effect.target || startTime === null) continue;
    const elapsed = progressInSight(timeline, effect.target, scroller) - percent(startTime);
    overrides.holdAt(effect, elapsed / percent(effect.getComputedTiming().endTime));
    held = true;
  }
  return held;
}
