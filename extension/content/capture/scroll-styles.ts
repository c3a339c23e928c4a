import type { Overrides, Styles } from '../dom/overrides.ts';
import { boxOf, clippersOf, type Scroller, shareOfViewport, viewportRect, viewportSource } from '../dom/scrollers.ts';
import { rootOf } from '../dom/tree.ts';
import { railOf } from '../layout/scroll-boxes.ts';
import type { Survey } from '../settle/survey.ts';

const AT_REST = { position: 'relative', top: 'auto', right: 'auto', bottom: 'auto', left: 'auto' };
const innerSize = (element: Element): string => `${element.clientWidth} ${element.clientHeight}`;

/** A canvas that sticks over a tall empty track is redrawn for each position: it is the content. */
function isViewer(element: Element): boolean {
  const canvas = element.localName === 'canvas' ? element : element.querySelector('canvas');
  return canvas !== null && shareOfViewport({ ...boxOf(canvas), x: 0, y: 0 }) > 0.6;
}

/**
 * Styles that lay out an element with `content-visibility: auto` as it is on screen. There it is contained, and `contain`
 * takes no animation, so others stand in: they keep its margins and floats inside, clip it and hold what is positioned.
 */
function laidOut(element: Element): Styles {
  const { display, alignContent, overflow, translate } = getComputedStyle(element);
  return {
    'content-visibility': 'visible',
    ...(/^(block|list-item)$/.test(display) && alignContent === 'normal' && { 'align-content': 'start' }),
    ...(overflow === 'visible' && { overflow: 'clip' }),
    ...(translate === 'none' && { translate: '0px' }),
  };
}

/** Classic scrollbars of the window are cropped off. Overlay ones take no room, so they can go. */
function hideWindowScrollbars(overrides: Overrides): void {
  const { width, height } = viewportRect();
  if (innerWidth - width >= 2 || innerHeight - height >= 2) return;
  // Where the window takes its overflow from the body, Firefox rebuilds its scrollbars only for a change to the body.
  for (const owner of new Set([document.documentElement, viewportSource()]))
    overrides.set(owner, { 'scrollbar-width': 'none' }, { check: ['scrollbar-width'] });
}

/** Makes scrolling exact and the content the same from every position, without changing the layout. */
export class ScrollStyles {
  readonly #unstuck = new WeakSet<Element>();
  readonly #barless = new WeakSet<Element>();
  readonly #laidOut = new WeakSet<Element>();

  #scrollers: Scroller[] = [];
  /** The sticky elements that have been looked at for these scrollers. */
  #judged = new WeakSet<Element>();

  constructor(
    private readonly survey: Survey,
    private readonly overrides: Overrides,
    isPage: boolean,
  ) {
    // Dialogs lock the page behind them by fixing its body.
    const { body } = document;
    const isLocked = body && getComputedStyle(body).position === 'fixed' && body.scrollHeight > innerHeight + 1;
    if (isLocked && isPage) overrides.set(body, { position: 'static' }, { check: ['position'] });
    hideWindowScrollbars(overrides);
  }

  /** Names the scrollers that the capture moves from now on. */
  scrollWith(scrollers: Scroller[]): void {
    this.#scrollers = scrollers;
    this.#judged = new WeakSet();
    for (const { element } of scrollers) {
      const rail = element === document.documentElement ? undefined : railOf(element);
      if (rail) this.overrides.set(rail, { 'clip-path': 'inset(50%)' });
      if (getComputedStyle(element).scrollSnapType !== 'none')
        this.overrides.set(element, { 'scroll-snap-type': 'none' }, { check: ['scroll-snap-type'] });
    }
  }

  /** Deals with what the survey has found since the last call. Says whether anything changed. */
  apply(): boolean {
    const deferred = [...this.survey.deferred].filter((element) => !this.#laidOut.has(element));
    const styles = deferred.map(laidOut);
    for (const [index, element] of deferred.entries()) {
      this.#laidOut.add(element);
      this.overrides.set(element, styles[index] ?? {});
    }
    return this.#hideThumbs() + deferred.length > 0;
  }

  isUnstuck(element: Element): boolean {
    return this.#unstuck.has(element);
  }

  /** Puts sticky elements where they are when nothing is scrolled. Says whether there were any. */
  unstick(): boolean {
    const fresh = [...this.survey.sticky].filter(
      (element) => !this.#judged.has(element) && !this.#unstuck.has(element),
    );
    for (const element of fresh) this.#judged.add(element);
    const stuck = fresh.flatMap((element) => {
      const box = clippersOf(element).boxes.find(
        (clipper) => !/visible|clip/.test(getComputedStyle(clipper).overflowY),
      );
      const scroller = this.#scrollers.find((candidate) => candidate.element === (box ?? document.documentElement));
      const isFixed = getComputedStyle(element).position === 'fixed';
      return scroller && (isFixed || !isViewer(element)) ? [{ element, scroller, isFixed, top: boxOf(element).y }] : [];
    });
    for (const { element, isFixed } of stuck) {
      this.#unstuck.add(element);
      // A script that lets a section go again moves it to the end of its track.
      this.overrides.set(element, { ...AT_REST, ...(isFixed && { transform: 'none' }) });
    }
    // A sidebar with `top: 60px` is pushed clear of a header even at the top of the page, and must stay so.
    const pushed = stuck.map(({ element, scroller, top }) => ({
      element,
      by: scroller.position().y < 1 ? top - boxOf(element).y : 0,
      beaten: getComputedStyle(element).position === 'sticky' && getComputedStyle(element).inset !== 'auto',
    }));
    for (const { element, by, beaten } of pushed) {
      if (beaten) this.overrides.set(element, AT_REST, { check: Object.keys(AT_REST) });
      else if (by > 0.5) this.overrides.set(element, { top: `${by}px` });
    }
    return stuck.length > 0;
  }

  #hideThumbs(): number {
    const boxes = [...this.survey.scrollBoxes].filter(
      (box) =>
        !this.#barless.has(box) &&
        box !== document.documentElement &&
        (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth),
    );
    const sizes = boxes.map(innerSize);
    for (const box of boxes) this.#barless.add(box);
    const undos = boxes.map((box) => this.overrides.set(box, { 'scrollbar-color': 'transparent transparent' }));
    // In Chrome that replaces a bar styled with ::-webkit-scrollbar by one of another width, and text would re-wrap.
    const styled = boxes.filter((box, i) => innerSize(box) !== sizes[i]);
    for (const box of styled) {
      undos[boxes.indexOf(box)]?.();
      this.overrides.set(box, { 'scrollbar-color': 'auto' });
    }
    for (const root of new Set(styled.map(rootOf)))
      this.overrides.addRule(root, '::-webkit-scrollbar-thumb{visibility:hidden!important}');
    return boxes.length;
  }
}
