import { bottom, intersect, overlaps, type Rect, right } from '../../../protocol/model/geometry.ts';
import type { Aim, PrepareSpec, Report, View } from '../../messages/capture-calls.ts';
import { Overrides } from '../dom/overrides.ts';
import { boxOf, isDue, viewportRect, zoomOf } from '../dom/scrollers.ts';
import { ActivityWatcher } from '../settle/page-activity.ts';
import { isPlaceholder } from '../settle/placeholders.ts';
import { Survey } from '../settle/survey.ts';
import { Drift } from './drift.ts';
import { followersAmong } from './followers.ts';
import { Pins } from './pins.ts';
import { ScrollStyles } from './scroll-styles.ts';
import { Subject } from './subject.ts';

/** A document made ready for a capture in tiles. `restore` leaves it as it was found. */
export class PreparedDocument {
  readonly #overrides = new Overrides();
  readonly #survey = new Survey();
  readonly #activity = new ActivityWatcher(this.#survey);
  readonly #subject: Subject;
  readonly #steady: ScrollStyles;
  readonly #pins: Pins;
  readonly #drift: Drift;
  readonly #scrolls: { element: Element; left: number; top: number }[];
  readonly #changed = new Set<Element>();
  readonly #firstTop: number;
  #first = false;
  #footers = false;
  #nudged = false;

  constructor({ subject, whole }: PrepareSpec) {
    this.#subject = new Subject(subject);
    const { element, scrollers } = this.#subject;
    this.#scrolls = scrollers.map(({ element }) =>
      element === document.documentElement
        ? { element, left: scrollX, top: scrollY }
        : { element, left: element.scrollLeft, top: element.scrollTop },
    );
    this.#firstTop = this.#subject.box().y;
    this.#steady = new ScrollStyles(scrollers, this.#survey, this.#overrides);
    this.#pins = new Pins({ subject: element, whole, scrollers }, this.#survey, this.#overrides);
    this.#drift = new Drift(this.#subject);
    this.#steady.apply();
  }

  restore(): void {
    this.#activity.stop();
    this.#overrides.undoAll();
    for (const { element, left, top } of this.#scrolls) {
      (element === document.documentElement ? window : element).scrollTo({ left, top, behavior: 'instant' });
    }
  }

  view(): View {
    const { element, scrollers } = this.#subject;
    const window = this.#subject.window();
    const client = viewportRect();
    const root = scrollers.at(-1);
    const isDocument = element === document.documentElement;
    const reach = root?.element === document.documentElement ? root.content().height - root.position().y : 0;
    return {
      box: this.#drift.corrected(this.#subject.box()),
      window,
      outline: isDocument ? window : withScrollbars(element, window),
      viewport: { width: innerWidth, height: innerHeight },
      client: { width: client.width, height: client.height },
      beyond: isDocument ? 0 : reach - Math.max(client.height, bottom(boxOf(element))),
      zoom: isDocument ? 1 : zoomOf(element),
      fromRight: this.#subject.fromRight,
      drawn: this.#drawn().some((drawn) => overlaps(boxOf(drawn), window) && !this.#pins.isHidden(drawn)),
      scroll: { x: scrollX, y: scrollY },
    };
  }

  #drawn(): Element[] {
    return [...this.#survey.drawn].filter(
      (element) => element !== this.#subject.element || element.localName === 'canvas',
    );
  }

  aim({ want, fit, fromRight, first }: Aim): View {
    this.#first = first;
    this.#footers = false;
    this.#nudged = false;
    this.#changed.clear();
    this.#activity.listen();
    if (want) this.#subject.reveal(this.#drift.actual(want), fit, fromRight);
    else this.#subject.home();
    // Unsticking can move the subject itself.
    if (this.#steady.unstick() && want) this.#subject.reveal(this.#drift.actual(want), fit, fromRight);
    this.#pins.arrange(this.#subject.window(), first);
    return this.view();
  }

  report(loading?: boolean): Report {
    const window = this.#subject.window();
    const { changed, moved } = this.#activity.takeChanges();
    const scrolled = Math.abs(this.#subject.box().y - this.#firstTop) > 20;
    if (scrolled)
      for (const follower of followersAmong(moved, changed, this.#survey)) this.#pins.followers.add(follower);
    const steadied = changed.length > 0 && [this.#steady.apply(), this.#steady.unstick()].includes(true);
    const rearranged = changed.length > 0 && !this.#footers && this.#pins.arrange(window, this.#first);
    const finished = this.#activity.finishAnimations(window);
    const inView = (element: Element): boolean => overlaps(boxOf(element), window) && !this.#pins.isHidden(element);
    const stirring = [...changed, ...finished].filter(inView);
    for (const element of [...changed, ...finished]) this.#changed.add(element);

    const near = { ...window, y: window.y - window.height, height: window.height * 2 };
    const boxesOf = (elements: Iterable<Element>): Rect[] =>
      [...elements].filter((element) => overlaps(boxOf(element), near) && !this.#pins.isHidden(element)).map(boxOf);

    const isEnd = bottom(this.#subject.box()) <= bottom(window) + 2;
    const blanks = [...this.#survey.images].filter((image) => overlaps(boxOf(image), near) && isPlaceholder(image));
    return {
      view: this.view(),
      hidden: document.hidden,
      changedInView: stirring.length > 0 || steadied || rearranged || this.#drift.check(),
      ...this.#activity.pending(window, stirring, { isEnd, loading }),
      changed: boxesOf(this.#changed),
      pinned: this.#pins.picturedBoxes(),
      waiting: boxesOf([...blanks, ...[...this.#survey.unseen, ...this.#drawn()].filter(mayBeWaiting)]),
    };
  }

  /** Stands in, as far as a script can, for the rendering update that a hidden Firefox window does not get. */
  nudge(): void {
    for (const { element } of this.#nudged ? [] : this.#subject.scrollers) {
      const isRoot = element === document.documentElement;
      (isRoot ? document : element).dispatchEvent(new Event('scroll', { bubbles: isRoot }));
    }
    this.#nudged = true;
    const window = this.#subject.window();
    for (const element of [...this.#survey.images, ...this.#survey.drawn]) {
      if (element.matches('[loading="lazy" i]') && isDue(element, window))
        this.#overrides.setAttribute(element, 'loading', 'eager');
    }
  }

  /** Notes a landmark in the tile just taken, to tell if the page shifts under the next. */
  mark(): void {
    this.#drift.mark();
  }

  giveUp(): void {
    this.#activity.giveUp();
  }

  /** Shows what is pinned to the bottom, and gives where the highest of it starts. */
  showFooters(): number | undefined {
    this.#footers = true;
    return this.#pins.showFooters(this.#subject.window());
  }
}

function withScrollbars(element: Element, window: Rect): Rect {
  const { borderLeftWidth, borderRightWidth, borderBottomWidth } = getComputedStyle(element);
  const box = boxOf(element);
  const left = box.x + Number.parseFloat(borderLeftWidth);
  const width = right(box) - Number.parseFloat(borderRightWidth) - left;
  return intersect(
    { x: left, y: window.y, width, height: bottom(box) - Number.parseFloat(borderBottomWidth) - window.y },
    viewportRect(),
  );
}

/** That is a placeholder, a canvas, or something half faded in. Tooltips are transparent too, but they float. */
function mayBeWaiting(element: Element): boolean {
  const { opacity, position } = getComputedStyle(element);
  if (element.localName === 'canvas') return position !== 'fixed' && position !== 'sticky';
  if (isPlaceholder(element)) return true;
  return Number(opacity) < 1 && position !== 'fixed' && position !== 'absolute' && boxOf(element).width >= 40;
}
