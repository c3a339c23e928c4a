import { overlaps, type Rect } from '../../../protocol/model/geometry.ts';
import { type PageActivity, type Pending, PICTURE_WAIT_MS } from '../../messages/settle-calls.ts';
import { DRAWS_UNDECODED_IMAGES } from '../dom/browser-quirks.ts';
import { keepTimersOnTime, QUEUES } from '../dom/callback-queues.ts';
import { boxOf, isDue, shareOfViewport } from '../dom/scrollers.ts';
import { animationsIn, isDelayedByScript, leadsToRest } from './animations.ts';
import { type Awaited, awaitedIn, hasOutlasted, noteOutlasted, sortAwaited } from './awaited.ts';
import { busySigns } from './busy-signs.ts';
import { Canvases } from './canvases.ts';
import { isCaretBlink } from './carets.ts';
import { causedTimersWait } from './last-rest.ts';
import { hasRoomForContent, Placeholders } from './placeholders.ts';
import { REQUEST_EVENT_LAG_MS, ScheduledWork } from './scheduled-work.ts';
import { SmoothScrolls } from './smooth-scrolls.ts';
import type { Survey } from './survey.ts';

/** The longest timer that is waited for after a scroll. In a look it is shorter, as a toast may be timed by one. */
const SCROLL_TIMER_MS = 1500;
const LOOK_TIMER_MS = 1000;
/** An element that changes again and again is being animated, and has stopped when it has not changed for this long. */
const STILL_MS = 120;
/** A hidden Firefox tab moves an animation on once a second. */
const SLOWEST_STEP_MS = 1200;
/** Pages reveal things only some way inside the viewport. What is lower than this share of it gets a second look. */
const INNER_SHARE = 0.7;
const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };
const PLACEMENT = /(^|;)\s*(top|bottom|left|right|inset|margin-top|transform|translate)\s*:[^;]*/g;

const apartFromPlacement = (style: string | null): string => (style ?? '').replace(PLACEMENT, '').replace(/[\s;]/g, '');

/** Scrollbar libraries mark their box as scrolling for a while, and fade a thin bar. */
function mayBeContent(element: Element): boolean {
  const { width, height } = boxOf(element);
  return width > 20 && height > 12 && element.scrollHeight < element.clientHeight + innerHeight / 2;
}

/** Watches what a page does in view, for a look, an action, or stop by stop for a capture in tiles. */
export class ActivityWatcher {
  readonly #observer = new MutationObserver((records) => this.#note(records));
  readonly #observed = new WeakSet<Node>();
  readonly #touched = new Set<Element>();
  readonly #restyled = new WeakSet<Element>();
  /** Roots of the parts of the page that the survey must see again. */
  readonly #stale = new Set<Element>();
  /** For each element that has changed in view at this stop: in how many reports, and when last. */
  readonly #steps = new Map<Element, { count: number; at: number }>();
  readonly #scheduled = new ScheduledWork();
  readonly #canvases = new Canvases();
  readonly #scrolls = new SmoothScrolls();
  readonly #life = new AbortController();
  readonly #decoded = new WeakMap<HTMLImageElement, boolean>();
  #placeholders: Placeholders | undefined;
  #awaited: Awaited = new Map();
  #unloaded: HTMLImageElement[] = [];
  #newBackgroundAt = -Infinity;
  /** How many changes of one element show an animation. Right after a load or an action, the first may be one's. */
  #stepsOfAnimation = 3;
  #nextStepIsOverdue = (): boolean => true;

  /** What has outlasted a wait of `limitMs` is not waited for. */
  constructor(
    private readonly survey: Survey,
    readonly limitMs = PICTURE_WAIT_MS,
  ) {
    this.#observeRoots();
    this.#noteImages();
  }

  stop(): void {
    this.#life.abort();
    this.#observer.disconnect();
    this.#scheduled.stop();
  }

  /** Call it just before a scroll. */
  listen(): void {
    this.#steps.clear();
    this.#placeholders ??= new Placeholders(this.survey);
    this.#scheduled.listen(SCROLL_TIMER_MS);
  }

  /** Call it at the start of a look. To a hidden page, being rendered is like a scroll. */
  listenToLook(disturbed: boolean): void {
    if (disturbed && document.hidden) this.listen();
    else this.#scheduled.listen(LOOK_TIMER_MS);
    this.#scrolls.watch(this.#life.signal);
    const wait = causedTimersWait();
    if (wait === undefined) return;
    this.#stepsOfAnimation = 1;
    this.#scheduled.awaitEarlierTimers(wait);
  }

  /** The elements that changed since the last call. */
  takeChanges(): Element[] {
    this.#note(this.#observer.takeRecords());
    this.#noteImages();
    for (const canvas of this.#canvases.takeChanged()) this.#touched.add(canvas);
    const touched = [...this.#touched].filter((element) => element.isConnected);
    this.#touched.clear();
    const known = this.survey.backgrounds.size;
    for (const root of this.#stale) if (root.isConnected) this.survey.add(root);
    if (this.survey.backgrounds.size > known) this.#newBackgroundAt = performance.now();
    this.#stale.clear();
    this.#observeRoots();
    return touched.filter((element) => !hasOutlasted(element, this.limitMs));
  }

  /** Skips entrances to their end, so that they do not hold up each tile, and gives their elements. Looks never do. */
  finishAnimations(window: Rect): Element[] {
    return animationsIn(this.survey.roots).flatMap((running) => {
      const { animation, target } = running;
      // One that follows the scroll position shows its element in full only away from the viewport's edges.
      if (animation.timeline !== document.timeline) this.survey.unseen.add(target);
      const near = overlaps(boxOf(target), { ...window, height: window.height * 1.25 });
      if (!near || !leadsToRest(running) || isDelayedByScript(running) || hasOutlasted(target, this.limitMs)) return [];
      animation.finish();
      return [target];
    });
  }

  /**
   * What is still to come in `window`. `changed` are the elements that have just changed there. `isEnd` says that what
   * is low in the window cannot be scrolled any higher.
   */
  pending(
    window: Rect,
    changed: Element[],
    { isEnd, loading = false }: { isEnd: boolean; loading?: boolean },
  ): Pick<PageActivity, 'pending' | 'unfinished'> {
    const { roots, images, drawn } = this.survey;
    const awaited = awaitedIn(
      window,
      roots,
      [...images].filter((image) => !this.#isReady(image, window)),
    );
    const canvases = [...drawn]
      .filter((element) => element instanceof HTMLCanvasElement)
      .filter((canvas) => isDue(canvas, window));
    const isEndless = (canvas: Element): boolean => hasOutlasted(canvas, this.limitMs);
    awaited.set('canvas', [
      ...canvases.filter(isEndless),
      ...this.#canvases.pending(canvases.filter((one) => !isEndless(one))),
    ]);
    for (const element of this.#animated(changed, STILL_MS)) {
      const kind = this.#kindOfChange(element);
      awaited.set(kind, [...(awaited.get(kind) ?? []), element]);
    }
    awaited.get('animations')?.push(...this.#scrolls.moving());
    this.#awaited = awaited;
    const { pending, unfinished } = sortAwaited(awaited, this.limitMs);
    if (pending.includes('spinner')) keepTimersOnTime();

    if (changed.some(mayBeContent)) this.#scheduled.noteContent();
    let room: boolean | undefined;
    const hasRoom = (): boolean => (room ??= isEnd || hasRoomForContent(window));
    const inner = isEnd ? window : { ...window, height: window.height * INNER_SHARE };
    if (
      this.#scheduled.isPending({ loading, changed: changed.length > 0, hasRoom }) ||
      !this.#nextStepIsOverdue() ||
      performance.now() < this.#newBackgroundAt + REQUEST_EVENT_LAG_MS ||
      (pending.length === 0 && changed.length === 0 && this.#placeholders?.pending(window, inner))
    )
      pending.push('timers');
    if (this.#placeholders?.missedImage && document.hidden) unfinished.push('timers');
    // An animation that is slowed is still named as one, for the warning if it outlasts the wait.
    if (pending.includes('timers') && document.hidden)
      pending.push(...this.#animated([], SLOWEST_STEP_MS).map((element) => this.#kindOfChange(element)));
    return { pending: [...new Set(pending)], unfinished };
  }

  /** Stops waiting for what is pending now, of these kinds or of all. */
  giveUp(kinds?: Pending[]): void {
    for (const [kind, things] of this.#awaited) if (kinds?.includes(kind) ?? true) noteOutlasted(things, this.limitMs);
    // A page with one endless spinner in view has more of them further down.
    if (this.#awaited.get('spinner')?.length && (kinds?.includes('spinner') ?? true))
      noteOutlasted(busySigns(this.survey.roots, animationsIn(this.survey.roots)), this.limitMs);
    const restless = this.#animated([], SLOWEST_STEP_MS).filter((one) => (this.#steps.get(one)?.count ?? 0) > 2);
    noteOutlasted(
      restless.filter((one) => kinds?.includes(this.#kindOfChange(one)) ?? true),
      this.limitMs,
    );
    this.#scheduled.giveUp();
    this.#nextStepIsOverdue = () => true;
  }

  /** Counts a step for each of `changed`, and gives the elements that a script has animated in the last `ms`. */
  #animated(changed: Element[], ms: number): Element[] {
    const at = performance.now();
    for (const element of changed) this.#steps.set(element, { count: (this.#steps.get(element)?.count ?? 0) + 1, at });
    const animated = [...this.#steps].filter(([, step]) => step.count >= this.#stepsOfAnimation && at - step.at < ms);
    // The page's next step may hang on a timer that the browser holds back, as it does this one.
    if (animated.some(([, step]) => changed.length > 0 && step.at === at) && QUEUES.timer.count() > 0)
      this.#nextStepIsOverdue = QUEUES.timer.pause(STILL_MS);
    return animated.map(([element]) => element).filter((element) => !hasOutlasted(element, this.limitMs));
  }

  #kindOfChange(element: Element): Pending {
    return element instanceof HTMLCanvasElement ? 'canvas' : this.#restyled.has(element) ? 'animations' : 'changes';
  }

  #isReady(image: HTMLImageElement, window: Rect): boolean {
    if (!image.complete) return false;
    if (DRAWS_UNDECODED_IMAGES || image.decoding !== 'async' || !isDue(image, window)) return true;
    if (!this.#decoded.has(image)) {
      const done = (): void => void this.#decoded.set(image, true);
      this.#decoded.set(image, false);
      image.decode().then(done, done);
    }
    return this.#decoded.get(image) === true;
  }

  /** An image from the cache can come and go between two looks, with no trace in the markup. */
  #noteImages(): void {
    for (const image of this.#unloaded) if (image.complete) this.#touched.add(image);
    this.#unloaded = [...this.survey.images].filter(({ complete }) => !complete);
  }

  #observeRoots(): void {
    for (const root of this.survey.roots) {
      if (!this.#observed.has(root)) this.#observer.observe(root, OBSERVED);
      this.#observed.add(root);
    }
  }

  #note(records: MutationRecord[]): void {
    for (const { target, type, attributeName, oldValue, addedNodes } of records) {
      const element =
        target instanceof Element ? target : target instanceof ShadowRoot ? target.host : target.parentElement;
      if (!element) continue;
      const value = attributeName ? element.getAttribute(attributeName) : undefined;
      if (value === oldValue || (attributeName === 'style' && isCaretBlink(element, oldValue))) continue;
      const moved = attributeName === 'style' && apartFromPlacement(value ?? null) === apartFromPlacement(oldValue);
      this.#touched.add(element);
      if (attributeName === 'style') this.#restyled.add(element);
      // A wrapper that slides the whole page along would cost a survey of everything at each frame.
      if (type === 'attributes' && !(moved && shareOfViewport(boxOf(element)) > 0.9)) this.#stale.add(element);
      for (const node of addedNodes) if (node instanceof Element) this.#stale.add(node);
    }
  }
}
