import { intersect, type Rect } from '../../../protocol/model/geometry.ts';
import { PROMPT_MS } from '../../messages/timer-hook-events.ts';
import { QUEUES } from '../dom/callback-queues.ts';
import { boxOf, isDue } from '../dom/scrollers.ts';
import { ancestorsOf } from '../dom/tree.ts';
import { isTransparent, type Survey } from './survey.ts';
import { timersHaveRun } from './timers.ts';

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

function isHalfIn(element: Element, area: Rect): boolean {
  const box = boxOf(element);
  return intersect(box, area).height >= Math.min(box.height, area.height) / 2;
}

/**
 * Gives placeholders in view a moment to be filled. A loader that polls from a timer of its own does nothing that can
 * be seen when the page is scrolled, so they are the only sign of it.
 */
export class Placeholders {
  /** Whether an image never got the source that its markup names. What else stays unseen may be meant so. */
  missedImage = false;
  readonly #tried = new WeakSet<Element>();
  #wait: { elements: Element[]; until: number } | undefined;

  constructor(private readonly survey: Survey) {}

  /** For a page that is otherwise at rest: whether to wait on. Pages load images in all of `window`, and reveal things in `inner`. */
  pending(window: Rect, inner: Rect): boolean {
    const wait = this.#wait;
    if (wait?.elements.every((element) => isPlaceholder(element) && isDue(element, window))) {
      if (!timersHaveRun(wait.until)) return true;
      for (const element of wait.elements) this.#tried.add(element);
      this.missedImage ||= wait.elements.some((one) => one.localName === 'img' && meantSources(one).length > 0);
    }
    this.#wait = undefined;
    // A page that has never booked a timer has no loader that polls.
    if (QUEUES.timer.count() === 0) return false;
    const among = (elements: Iterable<Element>, area: Rect): Element[] =>
      [...elements].filter((element) => !this.#tried.has(element) && isDue(element, area) && isPlaceholder(element));
    const images = among([...this.survey.images].filter(lacksSource), window);
    const elements = [...images, ...among(this.survey.unseen, inner).filter((element) => isHalfIn(element, inner))];
    if (elements.length > 0) this.#wait = { elements, until: performance.now() + PROMPT_MS };
    return elements.length > 0;
  }
}
