import { overlaps, type Rect } from '../../../protocol/model/geometry.ts';
import type { Pending } from '../../messages/settle-calls.ts';
import { REQUEST_EVENT_LAG_MS } from '../../messages/timer-hook-events.ts';
import { DRAWS_UNDECODED_IMAGES } from '../dom/browser-quirks.ts';
import { OVERRIDE_ID } from '../dom/overrides.ts';
import { boxOf, isDue, shareOfViewport } from '../dom/scrollers.ts';
import { Placeholders } from './placeholders.ts';
import type { Survey } from './survey.ts';
import { tellTimerHooks } from './timer-hooks.ts';

/** An animation that would end within this is an entrance, and is skipped to its end. */
const ENTRANCE_MS = 2500;
/** Pages reveal things only some way inside the viewport. What is lower than this share of it gets a second look. */
const INNER_SHARE = 0.7;
const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };
const PLACEMENT = /(^|;)\s*(top|bottom|left|right|inset|margin-top|transform|translate|position)\s*:[^;]*/g;

const apartFromPlacement = (style: string | null): string => (style ?? '').replace(PLACEMENT, '').replace(/[\s;]/g, '');

/** Scrollbar libraries mark their box as scrolling for a while, and fade a thin bar. */
function mayBeContent(element: Element): boolean {
  const { width, height } = boxOf(element);
  return width > 20 && height > 12 && element.scrollHeight < element.clientHeight + innerHeight / 2;
}

/** What a page does in answer to being scrolled. */
export class ActivityWatcher {
  readonly #observer = new MutationObserver((records) => this.#note(records));
  readonly #observed = new WeakSet<Node>();
  /** For each changed element: whether it was only moved. */
  #touched = new Map<Element, boolean>();
  /** Roots of the parts of the page that the survey must see again. */
  readonly #stale = new Set<Element>();
  readonly #hopeless: WeakSet<object>;
  readonly #placeholders: Placeholders;
  readonly #decoded = new WeakMap<HTMLImageElement, boolean>();
  #awaited: object[] = [];
  #unloaded: HTMLImageElement[] = [];
  #newBackgroundAt = -Infinity;

  /** `hopeless` has the things that never came to rest, and are no longer waited for. */
  constructor(
    private readonly survey: Survey,
    hopeless = new WeakSet<object>(),
  ) {
    this.#hopeless = hopeless;
    this.#placeholders = new Placeholders(survey);
    this.#observeRoots();
    this.#noteImages();
  }

  get unfilled(): boolean {
    return this.#placeholders.missed;
  }

  stop(): void {
    this.#observer.disconnect();
    tellTimerHooks('stop');
  }

  /** The elements that changed since the last call, and of those the ones that were only moved. */
  takeChanges(): { changed: Element[]; moved: Element[] } {
    this.#note(this.#observer.takeRecords());
    this.#noteImages();
    const touched = [...this.#touched].filter(([element]) => element.isConnected);
    this.#touched = new Map();
    const known = this.survey.backgrounds.size;
    for (const root of this.#stale) if (root.isConnected) this.survey.add(root);
    if (this.survey.backgrounds.size > known) this.#newBackgroundAt = performance.now();
    this.#stale.clear();
    this.#observeRoots();
    const changed = touched.map(([element]) => element).filter((element) => !this.#hopeless.has(element));
    return { changed, moved: touched.filter(([, onlyMoved]) => onlyMoved).map(([element]) => element) };
  }

  /** Skips entrance animations to their end, and gives their elements. */
  finishAnimations(window: Rect): Element[] {
    return [...this.survey.roots]
      .flatMap((root) => root.getAnimations())
      .flatMap((animation) => {
        const { effect, timeline, playState, id } = animation;
        const target = effect instanceof KeyframeEffect ? effect.target : null;
        if (!target || id === OVERRIDE_ID || this.#hopeless.has(target)) return [];
        // One that follows the scroll position shows its element in full only away from the viewport's edges.
        if (timeline !== document.timeline) this.survey.unseen.add(target);
        if (timeline !== document.timeline || playState !== 'running' || !animation.playbackRate) return [];
        const left = Number(effect?.getComputedTiming().endTime) - Number(animation.currentTime);
        if (!(left <= ENTRANCE_MS) || !overlaps(boxOf(target), { ...window, height: window.height * 1.25 })) return [];
        animation.finish();
        return [target];
      });
  }

  /**
   * What is still to come in `window`. `stirring` are the elements that have just changed there. `isEnd` says
   * that what is low in the window cannot be scrolled any higher.
   */
  pending(window: Rect, stirring: Element[], isEnd: boolean): Pending[] {
    const inner = isEnd ? window : { ...window, height: window.height * INNER_SHARE };
    if (stirring.some(mayBeContent)) tellTimerHooks('changed');
    const images = [...this.survey.images].filter(
      (image) => !this.#hopeless.has(image) && !this.#isReady(image, window) && isDue(image, window),
    );
    const fonts = document.fonts.status === 'loading' && !this.#hopeless.has(document.fonts);
    this.#awaited = [...images, ...stirring, ...(fonts ? [document.fonts] : [])];
    const timers = tellTimerHooks('poll') || performance.now() < this.#newBackgroundAt + REQUEST_EVENT_LAG_MS;
    const waits = { images: images.length > 0, fonts, timers };
    if (this.#awaited.length === 0) waits.timers ||= this.#placeholders.pending(window, inner);
    return (['images', 'fonts', 'timers'] as const).filter((name) => waits[name]);
  }

  giveUp(): void {
    for (const thing of this.#awaited) this.#hopeless.add(thing);
    tellTimerHooks('forget');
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
    for (const image of this.#unloaded) if (image.complete) this.#touched.set(image, false);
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
      if (value === oldValue) continue;
      const moved = attributeName === 'style' && apartFromPlacement(value ?? null) === apartFromPlacement(oldValue);
      this.#touched.set(element, moved && this.#touched.get(element) !== false);
      // A wrapper that slides the whole page along would cost a survey of everything at each frame.
      if (type === 'attributes' && !(moved && shareOfViewport(boxOf(element)) > 0.9)) this.#stale.add(element);
      for (const node of addedNodes) if (node instanceof Element) this.#stale.add(node);
    }
  }
}
