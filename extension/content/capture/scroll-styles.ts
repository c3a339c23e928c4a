import type { Overrides } from '../dom/overrides.ts';
import { boxOf, clippersOf, type Scroller, shareOfViewport, viewportRect } from '../dom/scrollers.ts';
import type { Survey } from '../settle/survey.ts';

const AT_REST = { position: 'relative', top: 'auto', right: 'auto', bottom: 'auto', left: 'auto' };
const innerSize = (element: Element): string => `${element.clientWidth} ${element.clientHeight}`;

/** A canvas that sticks over a tall empty track is redrawn for each position: it is the content. */
function isViewer(element: Element): boolean {
  const canvas = element.localName === 'canvas' ? element : element.querySelector('canvas');
  return canvas !== null && shareOfViewport({ ...boxOf(canvas), x: 0, y: 0 }) > 0.6;
}

/** Makes scrolling exact and the content the same from every position, without changing the layout. */
export class ScrollStyles {
  readonly #done = new WeakSet<Element>();
  readonly #barless = new WeakSet<Element>();
  readonly #laidOut = new WeakSet<Element>();

  constructor(
    private readonly scrollers: Scroller[],
    private readonly survey: Survey,
    private readonly overrides: Overrides,
  ) {
    for (const { element } of scrollers) {
      const { scrollSnapType } = getComputedStyle(element);
      if (scrollSnapType !== 'none')
        overrides.set(element, { 'scroll-snap-type': 'none' }, { check: ['scroll-snap-type'] });
    }
    // Dialogs lock the page behind them by fixing its body.
    const { body } = document;
    const isLocked = body && getComputedStyle(body).position === 'fixed' && body.scrollHeight > innerHeight + 1;
    if (isLocked && scrollers[0]?.element === document.documentElement)
      overrides.set(body, { position: 'static' }, { check: ['position'] });
    // Classic scrollbars of the viewport are cropped off. Overlay ones take no room, so they can go.
    const { width, height } = viewportRect();
    const root = document.documentElement;
    if (innerWidth - width < 2 && innerHeight - height < 2) overrides.set(root, { 'scrollbar-width': 'none' });
  }

  /** Deals with what the survey has found since the last call. Says whether anything changed. */
  apply(): boolean {
    const deferred = [...this.survey.deferred].filter((element) => !this.#laidOut.has(element));
    for (const element of deferred) {
      this.#laidOut.add(element);
      this.overrides.set(element, { 'content-visibility': 'visible', contain: 'layout style paint' });
    }
    return this.#hideThumbs() + deferred.length > 0;
  }

  /** Puts sticky elements where they are when nothing is scrolled. Says whether there were any. */
  unstick(): boolean {
    const fresh = [...this.survey.sticky].filter((element) => !this.#done.has(element));
    for (const element of fresh) this.#done.add(element);
    const stuck = fresh.flatMap((element) => {
      const box = clippersOf(element).boxes.find(
        (clipper) => !/visible|clip/.test(getComputedStyle(clipper).overflowY),
      );
      const scroller = this.scrollers.find((candidate) => candidate.element === (box ?? document.documentElement));
      return scroller && !isViewer(element) ? [{ element, scroller, top: boxOf(element).y }] : [];
    });
    for (const { element } of stuck) this.overrides.set(element, AT_REST);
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
    for (const root of new Set(styled.map((box) => box.getRootNode()))) {
      this.overrides.addRule(
        root instanceof ShadowRoot ? root : document,
        '::-webkit-scrollbar-thumb{visibility:hidden!important}',
      );
    }
    return boxes.length;
  }
}
