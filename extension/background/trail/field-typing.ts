import type { TrailFrame, TypedValue } from '../../../protocol/calls/recording.ts';
import type { RecordId, Recording } from './recording.ts';

/** One second without a keystroke, and half a second for the page to render. */
export const QUIET_MS = 1500;
/** As much of one run as the trail keeps. */
const MAX_CHARS = 50_000;
/** Older runs stay as they were stored, with what was held back hidden. */
const MAX_RUNS = 100;

export type TakeFrame = () => Promise<TrailFrame>;

interface Run {
  id: RecordId;
  values: TypedValue[];
}

/**
 * The typing in one field, until something else is done. Each run of it is one record, which gets its frame when no
 * more is typed. The host writes nothing that may yet grow into a card's number or a key, so it gets all runs again
 * in the end.
 */
export class FieldTyping {
  readonly #runs: Run[] = [];
  #open: Run | undefined;
  #unsent: Run | undefined;
  #quiet: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly ref: string,
    private readonly recording: Recording,
    private readonly takeFrame: TakeFrame,
  ) {}

  /** The record of the run that still waits for its frame. */
  get openRecord(): RecordId | undefined {
    return this.#open?.id;
  }

  startRun(id: RecordId): void {
    this.#open = { id, values: [] };
    if (this.#runs.push(this.#open) > MAX_RUNS) this.#runs.shift();
  }

  /** Forgets a run whose record was withdrawn, or never stored. */
  dropRun(): void {
    if (this.#open) this.#runs.pop();
    this.#open = undefined;
  }

  add({ text, byKey }: TypedValue): void {
    const run = this.#open;
    if (!run) return;
    const previous = this.#runs.findLast(({ values }) => values.length)?.values.at(-1)?.text;
    run.values.push({ text: text.slice(0, MAX_CHARS), byKey: byKey || (!!previous && text.startsWith(previous)) });
    let chars = run.values.reduce((sum, value) => sum + value.text.length, 0);
    while (chars > MAX_CHARS) chars -= run.values.shift()?.text.length ?? 0;
    // A write that is still in the queue will take this value along.
    if (this.#unsent === run) return;
    this.#unsent = run;
    this.#send([run], false);
  }

  /** The field is sensitive, which its value may only now have shown. What was held back is then never written. */
  forgetValues(): void {
    for (const run of this.#runs) run.values = [];
  }

  /** Takes the frame once no more has been typed for a while. */
  waitForQuiet(): void {
    this.holdFrame();
    if (this.#open) this.#quiet = setTimeout(() => this.endRun(this.takeFrame), QUIET_MS);
  }

  holdFrame(): void {
    clearTimeout(this.#quiet);
  }

  /** Gives the open run its frame, and returns that. */
  endRun(takeFrame: TakeFrame): Promise<TrailFrame> | undefined {
    this.holdFrame();
    const run = this.#open;
    this.#open = undefined;
    if (!run) return undefined;
    const frame = takeFrame();
    this.recording.addFrame(run.id, frame);
    return frame;
  }

  leave(): void {
    if (this.#runs.some(({ values }) => values.some(({ byKey }) => byKey))) this.#send(this.#runs, true);
  }

  #send(runs: Run[], left: boolean): void {
    void this.recording.write(async (host) => {
      const ids = await Promise.all(runs.map(({ id }) => id));
      if (this.#unsent && runs.includes(this.#unsent)) this.#unsent = undefined;
      const stored = runs.flatMap(({ values }, index) => {
        const id = ids[index];
        return id && values.length ? { id, values: [...values] } : [];
      });
      if (stored.length) await host.setValues({ runs: stored, left });
    });
  }
}
