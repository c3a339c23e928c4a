import { boxOf, clippersOf, shareOfViewport } from '../dom/scrollers.ts';
import { holds } from '../dom/tree.ts';
import type { Survey } from '../settle/survey.ts';

/** More siblings than this moving at once are the recycled rows of a list. */
const MAX_MOVING_SIBLINGS = 3;

/** The elements that a script keeps at one spot on screen, as pages once pinned things. It has just `moved` some. */
export function followersAmong(moved: Element[], changed: Element[], { firstBoxes, floating }: Survey): Element[] {
  /** Not a number for an element that was not in view at first. */
  const travel = (element: Element | null): number => {
    const before = element && firstBoxes.get(element);
    return before ? Math.abs(before.y - boxOf(element).y) : Number.NaN;
  };
  // A class or a custom property on an ancestor can move an element too. It then stays while its container goes.
  const steered = changed.length
    ? [...floating].filter(
        (element) =>
          element instanceof HTMLElement &&
          travel(element) < 2 &&
          travel(element.offsetParent) >= 2 &&
          clippersOf(element).inDocument,
      )
    : [];
  const candidates = [...new Set([...moved, ...steered])];
  return candidates.filter(
    (element) =>
      travel(element) < 2 &&
      shareOfViewport(boxOf(element)) < 0.6 &&
      candidates.filter(({ parentNode }) => parentNode === element.parentNode).length <= MAX_MOVING_SIBLINGS &&
      !changed.some((other) => other !== element && holds(element, other)),
  );
}
