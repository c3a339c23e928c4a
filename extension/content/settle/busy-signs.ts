// The ways in which a page says that it is not finished.
import { overlaps, type Rect } from '../../../protocol/model/geometry.ts';
import type { RunningAnimation } from '../dom/running-animations.ts';
import { boxOf, clippersOf, shareOfViewport } from '../dom/scrollers.ts';
import { ancestorsOf, holds } from '../dom/tree.ts';

const MARKED = '[aria-busy=true], progress:indeterminate';
const LOADER_NAME = /spinner|loader|loading|skeleton|shimmer/i;
const LOADING_WORDS = /^loading[\w ]{0,30}(…|\.\.\.)$/i;
const LOADING_TEXTS = "//text()[contains(., 'oading')]";
/** What turns more slowly, or is larger, is decoration. */
const SPINNER_TURN_MS = 3000;
const SPINNER_SIDE = 160;

function isSpinner({ animation, effect, target }: RunningAnimation): boolean {
  const { iterations, duration } = effect.getComputedTiming();
  if (iterations !== Infinity) return false;
  if (target.closest('[role=progressbar]:not([aria-valuenow])')) return true;
  const names = [
    animation instanceof CSSAnimation && animation.animationName,
    target.classList,
    target.parentElement?.classList,
  ];
  if (LOADER_NAME.test(names.join(' '))) return true;
  const turns = effect
    .getKeyframes()
    .some(({ rotate, transform }) => /(360deg|359deg|1turn)/.test(`${rotate} ${transform}`));
  const small = effect.pseudoElement !== null || boxOf(target).width <= SPINNER_SIDE * Math.SQRT2;
  return turns && small && Number(duration) <= SPINNER_TURN_MS;
}

function loadingTexts(): Element[] {
  // One search of all the text rules out most pages, and XPath is much quicker than a walk through the rest.
  if (!/oading[\w ]{0,30}(…|\.\.\.)/.test(document.documentElement.textContent ?? '')) return [];
  const found = document.evaluate(LOADING_TEXTS, document, null, XPathResult.UNORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index)?.parentElement).flatMap(
    (element) =>
      element && LOADING_WORDS.test(element.textContent?.trim() ?? '') && !element.closest('code, pre')
        ? [element]
        : [],
  );
}

/** An opaque sheet over the whole page, with a logo on it at most. */
function preloaders(): Element[] {
  const [top, ...below] = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  return (top ? [top, ...ancestorsOf(top)] : []).filter((sheet) => {
    const { position, backgroundColor } = getComputedStyle(sheet);
    if (position !== 'fixed' || !backgroundColor.startsWith('rgb(') || shareOfViewport(boxOf(sheet)) < 0.95)
      return false;
    const isSmall = (part: Element): boolean => part.childElementCount > 0 || shareOfViewport(boxOf(part)) < 0.05;
    return (
      below.some((other) => !holds(other, sheet) && !holds(sheet, other)) &&
      !sheet.textContent?.trim() &&
      !sheet.matches('canvas, video, img, iframe, :has(button, input, a)') &&
      [...sheet.querySelectorAll('*')].every(isSmall)
    );
  });
}

/** Every sign in the document, in view or not. */
export function busySigns(roots: Iterable<Document | ShadowRoot>, animations: RunningAnimation[]): Element[] {
  const marked = [...roots].flatMap((root) => [...root.querySelectorAll(MARKED)]);
  return [...marked, ...animations.filter(isSpinner).map(({ target }) => target), ...loadingTexts(), ...preloaders()];
}

/** Whether a person would see it. Pages keep spinners that are transparent, cut off, or a pixel for screen readers. */
export function shows(element: Element, window: Rect): boolean {
  const box = boxOf(element);
  // A region that is busy may have no height until its content comes.
  const seen = { ...box, height: box.height || Number(element.matches(MARKED)) };
  return (
    seen.width > 2 &&
    overlaps(seen, window) &&
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    clippersOf(element).boxes.every((clipper) => boxOf(clipper).width > 2 && overlaps(boxOf(clipper), seen))
  );
}
