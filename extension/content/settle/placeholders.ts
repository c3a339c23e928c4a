import { intersect, type Rect } from '../../../protocol/model/geometry.ts';
import { QUEUES } from '../dom/callback-queues.ts';
import { boxOf, isDue } from '../dom/scrollers.ts';
import { ancestorsOf } from '../dom/tree.ts';
import { isTransparent, type Survey } from './survey.ts';

/** Old loaders look at the scroll position four times a second or more. */
const POLL_MS = 300;
/** Image loaders pass their work through up to three timers in a row. */
const IMAGE_STEPS = 3;
/** A hidden Firefox tab runs a timer after a second, and a frame without scripts never. */
const LONGEST_STEP_MS = 1100;
/** After this many waits in vain, what the page hides is taken to be meant so. */
const MAX_MISSES = 3;
const LAZY_SOURCE = /^data-(.*src|original|echo)$/;

const meantSources = ({ attributes }: Element): Attr[] =>
  [...attributes].filter(({ name, value }) => value && LAZY_SOURCE.test(name));

function lacksSource(image: HTMLImageElement): boolean {
  const source = image.getAttribute('src');
  if (!source) return !image.currentSrc;
  const meant = meantSources(image);
  return meant.length > 0 && !meant.some(({ value }) => source.endsWith(value));
}

const isUnseen = (style: CSSStyleDeclaration): boolean => isTransparent(style) || style.visibility === 'hidden';

/** Whether an element holds room for something that it does not show yet. */
export function isPlaceholder(element: Element): boolean {
  const style = getComputedStyle(element);
  const { visibility, position } = style;
  if (element instanceof HTMLImageElement && visibility === 'visible' && lacksSource(element)) return true;
  // Tooltips, menus and hover buttons are unseen too, but they float or are small.
  const floats = position === 'fixed' || position === 'absolute';
  if (!isUnseen(style) || floats || boxOf(element).width < 40) return false;
  // What is inside a closed menu or another placeholder shows when that does.
  return ![...ancestorsOf(element)].some((ancestor) => isUnseen(getComputedStyle(ancestor)));
}

/** Whether `window` has a box with next to nothing in it, which a lazy loader may be about to fill. */
export function hasRoomForContent({ x, y, width, height }: Rect): boolean {
  const shares = Array.from({ length: 8 }, (_, index) => (index + 0.5) / 8);
  const hits = shares.flatMap((down) =>
    shares.map((across) => document.elementFromPoint(x + across * width, y + down * height)),
  );
  return [...new Set(hits)].some(
    (hit) =>
      hit instanceof HTMLElement &&
      !hit.matches('img, video, canvas, iframe, input, textarea, :has(img, svg)') &&
      boxOf(hit).height >= 60 &&
      (hit.textContent ?? '').trim().length < 40,
  );
}

function isHalfIn(element: Element, area: Rect): boolean {
  const box = boxOf(element);
  return intersect(box, area).height >= Math.min(box.height, area.height) / 2;
}

/** Tells when `POLL_MS` have passed in a row of timers, which the browser holds back as long as it does the page's. */
function pause(steps: number): () => boolean {
  const deadline = performance.now() + steps * LONGEST_STEP_MS;
  let left = steps;
  const step = (): void => {
    if (--left > 0) QUEUES.timer.book(step, POLL_MS / steps);
  };
  QUEUES.timer.book(step, POLL_MS / steps);
  return () => left === 0 || performance.now() > deadline;
}

/**
 * Gives placeholders in view a moment to be filled. A loader that polls from a timer of its own does nothing that can
 * be seen when the page is scrolled, so they are the only sign of it.
 */
export class Placeholders {
  /** Whether an image never got the source that its markup names. What else stays unseen may be meant so. */
  missedImage = false;
  readonly #tried = new WeakSet<Element>();
  #misses = 0;
  #wait: { elements: Element[]; isOver: () => boolean } | undefined;

  constructor(private readonly survey: Survey) {}

  /** For a page that is otherwise at rest: whether to wait on. Pages load images in all of `window`, and reveal things in `inner`. */
  pending(window: Rect, inner: Rect): boolean {
    const wait = this.#wait;
    if (wait?.elements.every((element) => isPlaceholder(element) && isDue(element, window))) {
      if (!wait.isOver()) return true;
      for (const element of wait.elements) this.#tried.add(element);
      this.#misses++;
      this.missedImage ||= wait.elements.some((one) => one.localName === 'img' && meantSources(one).length > 0);
    }
    this.#wait = undefined;
    // A page that has never booked a timer has no loader that polls.
    if (this.#misses >= MAX_MISSES || QUEUES.timer.count() === 0) return false;
    const among = (elements: Iterable<Element>, area: Rect): Element[] =>
      [...elements].filter((element) => !this.#tried.has(element) && isDue(element, area) && isPlaceholder(element));
    const images = among([...this.survey.images].filter(lacksSource), window);
    const elements = [...images, ...among(this.survey.unseen, inner).filter((element) => isHalfIn(element, inner))];
    if (elements.length > 0) this.#wait = { elements, isOver: pause(images.length > 0 ? IMAGE_STEPS : 1) };
    return elements.length > 0;
  }
}
