import { boxOf, shareOfViewport } from './scrollers.ts';
import type { Survey } from './survey.ts';
import { holds } from './tree.ts';

/** More siblings than this moving at once are the recycled rows of a list. */
const MAX_MOVING_SIBLINGS = 3;

/** Of the elements that a script has just moved, those that it keeps at one spot on screen, as pages once pinned things. */
export function followersAmong(moved: Element[], changed: Element[], { firstBoxes }: Survey): Element[] {
  return moved.filter((element) => {
    const [before, now] = [firstBoxes.get(element), boxOf(element)];
    return (
      before !== undefined &&
      Math.abs(before.y - now.y) < 2 &&
      shareOfViewport(now) < 0.6 &&
      moved.filter(({ parentNode }) => parentNode === element.parentNode).length <= MAX_MOVING_SIBLINGS &&
      !changed.some((other) => other !== element && holds(element, other))
    );
  });
}
