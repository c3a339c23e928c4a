import type { WatchedEvent } from '../../../protocol/calls/watch.ts';
import type { Recording } from './recording.ts';
import type { Taken } from './timely-frames.ts';

/** One second without a keystroke, and half a second for the page to render. */
const QUIET_MS = 1500;
const SEND_MS = 200;
/** Of what comes between two sendings, only so many values are kept. */
const MAX_UNSENT = 50;
/** As much as the trail keeps. */
const MAX_CHARS = 50_000;

/** A stretch of typing in one field. Its record is stored at once, and its values as they come. */
export class TypingRun {
  isOpen = true;
  #id: number | null = null;
  readonly #values: string[] = [];
  #count = 0;
  #unsent = 0;
  #quiet: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly recording: Recording,
    readonly event: WatchedEvent,
    private readonly shoot: () => Promise<Taken>,
  ) {
    void recording.store(async (trail) => {
      this.#id = await trail.addWatched(event);
    });
  }

  /** `value` is undefined for a sensitive field. */
  add(value: string | undefined): void {
    clearTimeout(this.#quiet);
    this.#quiet = setTimeout(() => this.end(this.shoot), QUIET_MS);
    if (value === undefined) return;
    if (this.#unsent === 0) setTimeout(() => this.#send(), SEND_MS);
    if (++this.#unsent > MAX_UNSENT) this.#values.pop();
    else this.#count++;
    this.#values.push(value);
    let chars = this.#values.reduce((sum, { length }) => sum + length + 1, 0);
    while (chars > MAX_CHARS) chars -= (this.#values.shift() ?? '').length + 1;
  }

  /** Gives the record its frame. Only the first call counts. */
  end(shoot: () => Promise<Taken>): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    clearTimeout(this.#quiet);
    const taken = shoot();
    this.#send();
    void this.recording.store(async (trail) => this.#id && trail.addWatchedFrame({ id: this.#id, ...(await taken) }));
  }

  #send(): void {
    if (this.#unsent === 0) return;
    void this.recording.store(async (trail) => {
      if (this.#unsent === 0) return;
      this.#unsent = 0;
      if (this.#id) await trail.addWatchedValues({ id: this.#id, values: [...this.#values], count: this.#count });
    });
  }
}
