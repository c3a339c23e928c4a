import { QUEUES } from '../dom/callback-queues.ts';

/** A canvas is compared at this size, at which a bar that grows by a pixel still changes a shade. */
const SAMPLE_SIDE = 192;
/** While a page asks for animation frames, a canvas must hold still this long: a chart may pause before it grows. */
const STILL_MS = 600;

/** What each canvas last showed, and since when. */
const samples = new WeakMap<HTMLCanvasElement, { digest: number; since: number }>();
/** How many animation frames the page had asked for when it was last known to wait for none. */
let framesWhenIdle = 0;

/** Whether the page may be waiting for an animation frame. Only a later call can know that it has stopped asking. */
export function asksForFrames(): boolean {
  const frames = QUEUES.frame.count();
  if (frames === framesWhenIdle) return false;
  QUEUES.frame.book(() => {
    if (QUEUES.frame.count() === frames) framesWhenIdle = frames;
  });
  return true;
}

/** Undefined for a canvas that cannot be read, as it holds a picture from another site. */
function digestOf(canvas: HTMLCanvasElement): number | undefined {
  const pen = new OffscreenCanvas(SAMPLE_SIDE, SAMPLE_SIDE).getContext('2d', { willReadFrequently: true });
  if (!pen || !canvas.width || !canvas.height) return 0;
  try {
    pen.imageSmoothingQuality = 'medium';
    pen.drawImage(canvas, 0, 0, SAMPLE_SIDE, SAMPLE_SIDE);
    // Firefox reads the page's own arrays slowly through its wrappers, so the pixels are copied first.
    const pixels = new Int32Array(structuredClone(pen.getImageData(0, 0, SAMPLE_SIDE, SAMPLE_SIDE).data).buffer);
    return pixels.reduce((digest, pixel) => Math.imul(digest ^ pixel, 0x01000193) ^ (digest >>> 15), 0);
  } catch {
    // Such a canvas is judged by whether the page asks for animation frames.
    return undefined;
  }
}

/** Watches the pixels of canvases, which change with no trace in the markup. The pixels never leave this file. */
export class Canvases {
  readonly #changed = new Set<HTMLCanvasElement>();
  #inView: HTMLCanvasElement[] = [];
  #booked = false;
  /** When the browser last gave the page an animation frame during this watch. */
  #frameAt = -Infinity;
  /** When the page last asked for no frames during this watch. A pause before a chart grows begins only after that. */
  #idleAt = -Infinity;

  takeChanged(): HTMLCanvasElement[] {
    // A hidden Firefox page gets too few frames to be read only in them.
    if (document.hidden) this.#sample();
    const changed = [...this.#changed];
    this.#changed.clear();
    return changed;
  }

  /** Those of `inView` that the page may be about to draw on. */
  pending(inView: HTMLCanvasElement[]): HTMLCanvasElement[] {
    this.#inView = inView;
    if (inView.length === 0) return [];
    if (!this.#booked) QUEUES.frame.book(() => this.#onFrame());
    this.#booked = true;
    if (!asksForFrames()) {
      this.#idleAt = performance.now();
      return [];
    }
    return inView.filter((canvas) => {
      const since = Math.max(samples.get(canvas)?.since ?? Infinity, this.#idleAt);
      return this.#frameAt <= since || performance.now() - since < STILL_MS;
    });
  }

  /** It runs after the page's own callbacks, when even a WebGL canvas still has what was drawn. */
  #onFrame(): void {
    this.#booked = false;
    this.#frameAt = performance.now();
    this.#sample();
  }

  #sample(): void {
    for (const canvas of this.#inView) {
      const digest = digestOf(canvas) ?? QUEUES.frame.count();
      const before = samples.get(canvas);
      if (before?.digest === digest) continue;
      if (before) this.#changed.add(canvas);
      samples.set(canvas, { digest, since: performance.now() });
    }
  }
}
