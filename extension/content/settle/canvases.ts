import { QUEUES } from '../dom/callback-queues.ts';
import { setSteady } from './awaited.ts';
import { asksForFrames, PAUSE_MS } from './frames.ts';
import { CanvasFilm } from './steady.ts';

/** A canvas is compared at this size, at which a bar that grows by a pixel still changes a shade. */
const SAMPLE_SIDE = 192;

/** What each canvas last showed, and since when. */
const samples = new WeakMap<HTMLCanvasElement, { look: Int32Array | number; since: number; film: CanvasFilm }>();

/** Undefined for a canvas that cannot be read, as it holds a picture from another site. */
function pixelsOf(canvas: HTMLCanvasElement): Int32Array | undefined {
  const pen = new OffscreenCanvas(SAMPLE_SIDE, SAMPLE_SIDE).getContext('2d', { willReadFrequently: true });
  if (!pen || !canvas.width || !canvas.height) return new Int32Array(SAMPLE_SIDE ** 2);
  try {
    pen.imageSmoothingQuality = 'medium';
    pen.drawImage(canvas, 0, 0, SAMPLE_SIDE, SAMPLE_SIDE);
    // Firefox reads the page's own arrays slowly through its wrappers, so the pixels are copied first.
    return new Int32Array(structuredClone(pen.getImageData(0, 0, SAMPLE_SIDE, SAMPLE_SIDE).data).buffer);
  } catch {
    // Such a canvas is judged by whether the page asks for animation frames.
    return undefined;
  }
}

/** Watches the pixels of canvases, which change with no trace in the markup. The pixels never leave the document. */
export class Canvases {
  readonly #changed = new Set<HTMLCanvasElement>();
  #inView: HTMLCanvasElement[] = [];
  #booked = false;
  #isLoading = false;

  takeChanged(): HTMLCanvasElement[] {
    // A hidden Firefox page gets too few frames to be read only in them.
    if (document.hidden) this.#sample();
    const changed = [...this.#changed];
    this.#changed.clear();
    return changed;
  }

  /** Those of `inView` that the page may be about to draw on. */
  pending(inView: HTMLCanvasElement[], isLoading: boolean): HTMLCanvasElement[] {
    this.#isLoading = isLoading;
    this.#inView = inView;
    if (inView.length === 0) return [];
    if (!this.#booked) QUEUES.frame.book(() => this.#onFrame());
    this.#booked = true;
    if (!asksForFrames()) return [];
    return inView.filter((canvas) => performance.now() - (samples.get(canvas)?.since ?? Infinity) < PAUSE_MS);
  }

  /** It runs after the page's own callbacks, when even a WebGL canvas still has what was drawn. */
  #onFrame(): void {
    this.#booked = false;
    this.#sample();
  }

  #sample(): void {
    for (const canvas of this.#inView) {
      const look = pixelsOf(canvas) ?? QUEUES.frame.count();
      const { look: before, film = new CanvasFilm() } = samples.get(canvas) ?? {};
      if (typeof look === 'object' && typeof before === 'object') {
        if (look.every((pixel, at) => pixel === before[at])) continue;
        setSteady(canvas, film.step(before, look, this.#isLoading));
      } else if (look === before) continue;
      if (before !== undefined) this.#changed.add(canvas);
      samples.set(canvas, { look, since: performance.now(), film });
    }
  }
}
