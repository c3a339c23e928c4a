// Where an element can be seen, for its mask. In doubt it counts as seen, since it may be a secret.
import { between, bottom, intersect, isEmpty, type Point, type Rect, right } from '../../../protocol/model/geometry.ts';
import { isLeftOutOfTile } from '../dom/overrides.ts';
import { boxOf, innerBoxOf, inTopLayer, viewportRect } from '../dom/scrollers.ts';
import { ancestorsOf, holds } from '../dom/tree.ts';
import { alphaOf, paintedIn } from '../layout/painted.ts';
import { unclipped } from './search.ts';

/** The element and those around it whose effects apply to it. The top layer escapes the others. */
function paintedWith(element: Element): Element[] {
  const outward = [element, ...ancestorsOf(element)];
  return outward.slice(0, outward.findIndex(inTopLayer) + 1 || undefined);
}

/** The compositor draws an animation ahead of what styles and boxes tell. */
const isAnimated = (element: Element): boolean =>
  element.getAnimations().some(({ playState }) => playState === 'running');

function isTransparent(element: Element): boolean {
  const { opacity, display } = getComputedStyle(element);
  if (opacity !== '0' || display === 'contents') return false;
  if (isLeftOutOfTile(element)) return true;
  // A transparent field lies over the page's own drawing of its value.
  return !isAnimated(element) && !element.matches('input, textarea, select');
}

/** Whether nothing of `below` can show through `cover`'s padding box. */
function isOpaqueOver(cover: Element, below: Element): boolean {
  const { backgroundColor, backgroundClip, display } = getComputedStyle(cover);
  if (alphaOf(backgroundColor) < 1 || !/^(border|padding)-box$/.test(backgroundClip)) return false;
  if (holds(below, cover) || /^(inline|table-.*)$/.test(display)) return false;
  return paintedWith(cover).every((outer) => {
    const { opacity, filter, maskImage, clipPath, mixBlendMode } = getComputedStyle(outer);
    const isPlain = [filter, maskImage, clipPath].every((effect) => effect === 'none') && mixBlendMode === 'normal';
    return opacity === '1' && isPlain && !isAnimated(outer);
  });
}

function elementsOver(element: Element, { x, y }: Point): Element[] {
  const root = element.getRootNode();
  const stack = (root instanceof ShadowRoot ? root : document).elementsFromPoint(x, y);
  if (stack.includes(element)) return stack.slice(0, stack.indexOf(element));
  // What is behind a modal dialog takes no hit.
  const isRaised = (one: Element): boolean => paintedWith(one).some(inTopLayer);
  return isRaised(element) ? [] : stack.filter(isRaised);
}

const cornersOf = (box: Rect): Point[] =>
  [box.x + 0.5, right(box) - 1].flatMap((x) => [box.y + 0.5, bottom(box) - 1].map((y) => ({ x, y })));

/** The part of `box` in which a dialog, a menu or a header hides the element. */
function coveredPart(element: Element, box: Rect): Rect | undefined {
  const covers = new Set(cornersOf(box).flatMap((corner) => elementsOver(element, corner)));
  for (const cover of [...covers].filter((one) => isOpaqueOver(one, element))) {
    const inner = innerBoxOf(cover);
    // A cover that is round, turned or cut off misses a corner. A modal does not, as its backdrop takes hits for it.
    const radius = cover.matches(':modal') ? Number.parseFloat(getComputedStyle(cover).borderRadius) : 0;
    const part = intersect(box, between(inner.x, inner.y + radius, right(inner), bottom(inner) - radius));
    if (!isEmpty(part) && cornersOf(part).every((corner) => elementsOver(element, corner).includes(cover))) return part;
  }
  return undefined;
}

/** The boxes in the viewport that hold all that shows of an element. */
export function visibleParts(element: Element): Rect[] {
  const { display, visibility } = getComputedStyle(element);
  let whole = boxOf(element);
  if (display === 'contents') {
    const contents = new Range();
    contents.selectNodeContents(element);
    const { x, y, width, height } = contents.getBoundingClientRect();
    whole = { x, y, width, height };
  } else if (!element.checkVisibility()) return [];
  const onScreen = intersect(whole, viewportRect());
  if (isEmpty(onScreen) || paintedWith(element).some(isTransparent)) return [];
  if (visibility !== 'visible' && paintedIn(element).length === 0) return [];
  const box = unclipped(element, whole);
  const gap = isEmpty(box) ? undefined : coveredPart(element, intersect(box, onScreen));
  const parts = gap
    ? [
        between(box.x, box.y, right(box), gap.y),
        between(box.x, gap.y, gap.x, bottom(gap)),
        between(right(gap), gap.y, right(box), bottom(gap)),
        between(box.x, bottom(gap), right(box), bottom(box)),
      ]
    : [box];
  return parts.filter((part) => !isEmpty(part));
}
