import { overlaps, type Rect } from '../../../protocol/model/geometry.ts';
import { type HeardRequests, type PageActivity, type Pending, PICTURE_WAIT_MS } from '../../messages/settle-calls.ts';
import { DRAWS_UNDECODED_IMAGES } from '../dom/browser-quirks.ts';
import { keepTimersOnTime } from '../dom/callback-queues.ts';
import { animationsIn } from '../dom/running-animations.ts';
import { boxOf, isDue, shareOfViewport } from '../dom/scrollers.ts';
import { isDelayedByScript, leadsToRest } from './animations.ts';
import { type Awaited, awaitedIn, hasOutlasted, isSteady, noteOutlasted, sortAwaited } from './awaited.ts';
import { Canvases } from './canvases.ts';
import { isCaretBlink } from './carets.ts';
import { causedTimersDue, mayHaveOverdueTimers } from './last-rest.ts';
import { Placeholders } from './placeholders.ts';
import { ScheduledWork } from './scheduled-work.ts';
import { SmoothScrolls } from './smooth-scrolls.ts';
import { Steps } from './steps.ts';
import type { Survey } from './survey.ts';

/** Pages reveal things only some way inside the viewport. What is lower than this share of it gets a second look. */
const INNER_SHARE = 0.7;
const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };
const PLACEMENT = /(^|;)\s*(top|bottom|left|right|inset|margin-top|transform|translate)\s*:[^;]*/g;

const apartFromPlacement = (style: string | null): string => (style ?? '').replace(PLACEMENT, '').replace(/[\s;]/g, '');

/** Watches what a page does in view, for a look, an action, or stop by stop for a capture in tiles. */
export class ActivityWatcher {
  readonly #observer = new MutationObserver((records) => this.#note(records));
  readonly #observed = new WeakSet<Node>();
  readonly #touched = new Set<Element>();
  readonly #restyled = new WeakSet<Element>();
  /** Roots of the parts of the page that the survey must see again. */
  readonly #stale = new Set<Element>();
  readonly #steps = new Steps();
  readonly #scheduled = new ScheduledWork();
  readonly #canvases = new Canvases();
  readonly #scrolls = new SmoothScrolls();
  readonly #life = new AbortController();
  readonly #decoded = new WeakMap<HTMLImageElement, boolean>();
  #placeholders: Placeholders | undefined;
  #awaited: Awaited = new Map();
  #unloaded: HTMLImageElement[] = [];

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
    this.#scheduled.listen();
  }

  /** Call it at the start of a look or an action. To a hidden page, being rendered is like a scroll. */
  listenToLook(disturbed: boolean): void {
    if (disturbed && document.hidden) this.listen();
    else this.#scheduled.listen();
    this.#scrolls.watch(this.#life.signal);
    const due = causedTimersDue();
    if (due === undefined) return;
    this.#steps.expectAnimation();
    this.#scheduled.awaitEarlierTimers(due);
  }

  /** Lets a slowed page run the timers that are overdue. */
  catchUp(): void {
    if (mayHaveOverdueTimers()) this.#scheduled.awaitEarlierTimers(performance.now());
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
    if (this.survey.backgrounds.size > known) this.#scheduled.noteRequest();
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
    { isEnd, heard = { loading: false, latestAt: 0 } }: { isEnd: boolean; heard?: HeardRequests },
  ): Pick<PageActivity, 'pending' | 'unfinished' | 'beacons'> {
    const { roots, images, drawn } = this.survey;
    const awaited = awaitedIn(
      window,
      roots,
      [...images].filter((image) => !this.#isReady(image, window)),
    );
    const canvases = [...drawn]
      .filter((element) => element instanceof HTMLCanvasElement)
      .filter((canvas) => isDue(canvas, window));
    const isEndless = (element: Element): boolean => hasOutlasted(element, this.limitMs);
    awaited.set('canvas', [
      ...canvases.filter(isEndless),
      // A film may give way to a chart.
      ...this.#canvases.pending(
        canvases.filter((one) => !isEndless(one) || isSteady(one)),
        heard.loading,
      ),
    ]);
    this.#steps.note(changed);
    for (const element of this.#steps.animated().filter((one) => !isEndless(one))) {
      const kind = this.#kindOfChange(element);
      awaited.set(kind, [...(awaited.get(kind) ?? []), element]);
    }
    awaited.get('animations')?.push(...this.#scrolls.moving());
    this.#awaited = awaited;
    const { pending, unfinished } = sortAwaited(awaited, this.limitMs);

    const inner = isEnd ? window : { ...window, height: window.height * INNER_SHARE };
    if (
      this.#scheduled.isPending(heard, changed.length > 0) ||
      (pending.length === 0 && changed.length === 0 && this.#placeholders?.pending(window, inner))
    )
      pending.push('timers');
    if (this.#placeholders?.missedImage && document.hidden) unfinished.push('timers');
    if (pending.length > 0) keepTimersOnTime();
    return { pending, unfinished, beacons: this.#scheduled.beacons };
  }

  /** Stops waiting for what is pending now, of these kinds or of all. */
  giveUp(kinds?: Pending[]): void {
    for (const [kind, things] of this.#awaited) if (kinds?.includes(kind) ?? true) noteOutlasted(things, this.limitMs);
    this.#scheduled.giveUp();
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
