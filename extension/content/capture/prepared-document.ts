import { bottom, contains, intersect, overlaps, type Rect } from '../../../protocol/model/geometry.ts';
import type { Aim, Held, PaneSearch, PrepareSpec, Report, View } from '../../messages/capture-calls.ts';
import type { HeardRequests } from '../../messages/settle-calls.ts';
import { Overrides } from '../dom/overrides.ts';
import { elementOf } from '../dom/refs.ts';
import { boxOf, isDue, viewportRect, zoomOf } from '../dom/scrollers.ts';
import { holds } from '../dom/tree.ts';
import { ActivityWatcher } from '../settle/page-activity.ts';
import { isPlaceholder } from '../settle/placeholders.ts';
import { Survey } from '../settle/survey.ts';
import { Drift } from './drift.ts';
import { findPanes } from './find-panes.ts';
import { UNSEEN } from './pin-kinds.ts';
import { changesWhilePinned } from './pinned-sections.ts';
import { Pins } from './pins.ts';
import { ScriptEffects, type Stop } from './script-effects.ts';
import { ScrollBackgrounds } from './scroll-backgrounds.ts';
import { holdScrollAnimations } from './scroll-effects.ts';
import { announceScroll, ScrollPositions } from './scroll-positions.ts';
import { ScrollStyles } from './scroll-styles.ts';
import { Subject } from './subject.ts';

/** What a capture keeps track of for one subject. */
interface Current {
  subject: Subject;
  pins: Pins;
  drift: Drift;
  scripted: ScriptEffects;
  /** What the last aim was for. */
  want?: Rect;
}

/**
 * A document made ready for a capture in tiles. Its first subject is what the picture is of, and later ones are the
 * panes inside that. `restore` leaves the document as it was found.
 */
export class PreparedDocument {
  readonly #overrides = new Overrides();
  readonly #survey = new Survey();
  readonly #activity = new ActivityWatcher(this.#survey);
  readonly #positions = new ScrollPositions();
  readonly #backgrounds = new ScrollBackgrounds(this.#survey, this.#overrides);
  readonly #styles: ScrollStyles;
  readonly #pictured: Element;
  /** Toasts that are panes of their own, and so hidden from the others. Each has its undo while it is hidden. */
  readonly #lifted = new Map<Element, (() => void) | undefined>();
  readonly #changed = new Set<Element>();
  #current: Current;
  #first = false;
  #footers = false;
  #nudged = false;

  constructor(spec: PrepareSpec) {
    const { subject } = spec;
    this.#pictured = subject.kind === 'document' ? document.documentElement : elementOf(subject.ref);
    this.#positions.remember([document.documentElement, ...this.#survey.scrollBoxes]);
    this.#styles = new ScrollStyles(this.#survey, this.#overrides, subject.kind === 'document');
    this.#styles.apply();
    try {
      this.#current = this.#begin(spec);
    } catch (error) {
      void this.restore();
      throw error;
    }
  }

  turnTo(spec: PrepareSpec): void {
    this.#current.pins.showAll();
    this.#current = this.#begin(spec);
  }

  #begin({ subject: spec, footers }: PrepareSpec): Current {
    const subject = new Subject(spec);
    const { element, scrollers } = subject;
    this.#positions.willScroll(scrollers.map((scroller) => scroller.element));
    this.#styles.scrollWith(scrollers);
    for (const [toast, undo] of this.#lifted) {
      undo?.();
      this.#lifted.set(toast, holds(toast, element) ? undefined : this.#overrides.set(toast, UNSEEN));
    }
    const setting = { subject: element, pictured: this.#pictured, footers, scrollers };
    const pins = new Pins(setting, this.#survey, this.#overrides);
    const scripted = new ScriptEffects(element, this.#survey, this.#overrides, (one) => pins.isHidden(one));
    const [box, window] = [subject.box(), subject.window()];
    if ((spec.kind === 'element' || spec.kind === 'frame') && !contains(window, box))
      scripted.markSurroundings(box, window);
    return { subject, pins, drift: new Drift(subject), scripted };
  }

  restore(): Promise<void> {
    this.#activity.stop();
    this.#overrides.undoAll();
    return this.#positions.restore();
  }

  findPanes(): PaneSearch {
    const found = findPanes(this.#current.subject, this.#survey, this.#pictured !== document.documentElement);
    for (const { subject, layer } of found.panes)
      if (layer === 'bottom' && subject.kind === 'element') this.#lifted.set(elementOf(subject.ref), undefined);
    return found;
  }

  view(): View {
    const { subject, pins, drift } = this.#current;
    const window = subject.window();
    const client = viewportRect();
    return {
      box: drift.corrected(subject.box()),
      window: subject.clearWindow(),
      viewport: { width: innerWidth, height: innerHeight },
      client: { width: client.width, height: client.height },
      zoom: subject.spec.kind === 'frame' ? zoomOf(subject.element) : 1,
      fromRight: subject.fromRight,
      drawn: this.#drawn().some((drawn) => overlaps(boxOf(drawn), window) && !pins.isHidden(drawn)),
      scroll: { x: scrollX, y: scrollY },
    };
  }

  #drawn(): Element[] {
    return [...this.#survey.drawn].filter(
      (element) => element !== this.#current.subject.element || element.localName === 'canvas',
    );
  }

  aim(aim: Aim): View {
    const { subject, pins, drift } = this.#current;
    const { want, first } = aim;
    this.#current.want = want;
    this.#current.scripted.goTo(want);
    this.#first = first;
    this.#footers = false;
    this.#nudged = false;
    this.#changed.clear();
    this.#activity.listen();
    if (want) subject.reveal(drift.actual(want), aim);
    else subject.home(this.#pictured);
    // Unsticking can move the subject itself.
    if (this.#styles.unstick() && want) subject.reveal(drift.actual(want), aim);
    pins.arrange(subject.window(), first);
    this.#backgrounds.follow(subject, pins.backdrops);
    return this.view();
  }

  report(heard?: HeardRequests): Report {
    const { subject, pins, drift, scripted } = this.#current;
    const window = subject.window();
    const changed = this.#activity.takeChanges();
    const restyled =
      changed.length > 0 &&
      [this.#styles.apply(), this.#styles.unstick(), !this.#footers && pins.arrange(window, this.#first)].includes(
        true,
      );
    // In a tab that has not rendered yet, an animation starts only with the first frame.
    const held = holdScrollAnimations(subject.scrollers, this.#survey, this.#overrides);
    const drifted = drift.check();
    const finished = this.#activity.finishAnimations(window);
    const inView = (element: Element): boolean => overlaps(boxOf(element), window) && !pins.isHidden(element);
    const changing = [...changed, ...finished].filter(inView);
    for (const element of [...changed, ...finished]) this.#changed.add(element);
    scripted.note([...changed, ...finished]);

    const near = { ...window, y: window.y - window.height, height: window.height * 2 };
    const isNear = (element: Element): boolean => overlaps(boxOf(element), near) && !pins.isHidden(element);
    const hints = scripted.hints([...this.#changed].filter(isNear), this.#stop());

    const isEnd = bottom(subject.box()) <= bottom(window) + 2;
    const blanks = [...this.#survey.images].filter((image) => overlaps(boxOf(image), near) && isPlaceholder(image));
    const unrevealed = [...blanks, ...[...this.#survey.unseen, ...this.#drawn()].filter(mayBeWaiting)];
    return {
      view: this.view(),
      hidden: document.hidden,
      changedInView: changing.length > 0 || restyled || held || drifted,
      ...this.#activity.pending(window, changing, { isEnd, heard }),
      reacted: scripted.changed.size > 0,
      changed: hints.changed,
      pinned: pins.picturedBoxes().map((box) => intersect(box, window)),
      waiting: [...hints.waiting, ...unrevealed.filter(isNear).map(boxOf)],
    };
  }

  #stop(): Stop {
    const { subject, drift, want } = this.#current;
    const box = drift.corrected(subject.box());
    return { box, window: subject.clearWindow(), want: want ?? { ...box, x: 0, y: 0 } };
  }

  /** Makes the settled page fit the tile above. */
  hold(): Held {
    const { subject, pins, scripted } = this.#current;
    const stop = this.#stop();
    const result = scripted.hold(stop);
    const isPinned = (section: Element, changed: Element): boolean =>
      holds(subject.element, section) &&
      (this.#styles.isUnstuck(section) ||
        pins.isHidden(section) ||
        // A section that is pinned by a transform looks like parallax, but for the wide track in it.
        (scripted.isHeld(section) && changed.scrollWidth > stop.window.width * 1.5));
    return { ...result, pinnedSection: [...scripted.changed].some((one) => changesWhilePinned(one, stop, isPinned)) };
  }

  /** Stands in, as far as a script can, for the rendering update that a hidden Firefox window does not get. */
  nudge(): void {
    const { subject } = this.#current;
    for (const { element } of this.#nudged ? [] : subject.scrollers) announceScroll(element);
    this.#nudged = true;
    const window = subject.window();
    for (const element of [...this.#survey.images, ...this.#survey.drawn]) {
      if (element.matches('[loading="lazy" i]') && isDue(element, window))
        this.#overrides.setAttribute(element, 'loading', 'eager');
    }
  }

  /** Notes a landmark in the tile just taken, to tell if the page shifts under the next. */
  mark(): void {
    this.#current.drift.mark();
    this.#current.scripted.mark(this.#stop());
  }

  giveUp(): void {
    this.#activity.giveUp();
  }

  /** Shows what is pinned to the bottom, and gives where the highest of it starts. */
  showFooters(): number | undefined {
    this.#footers = true;
    return this.#current.pins.showFooters(this.#current.subject.window());
  }
}

/** That is a placeholder, a canvas, or something half faded in. Tooltips are transparent too, but they float. */
function mayBeWaiting(element: Element): boolean {
  const { opacity, position } = getComputedStyle(element);
  if (element.localName === 'canvas') return position !== 'fixed' && position !== 'sticky';
  if (isPlaceholder(element)) return true;
  return Number(opacity) < 1 && position !== 'fixed' && position !== 'absolute' && boxOf(element).width >= 40;
}
