// Times one tool's calls as a model makes them: each after a pause, and with the machine to itself.
import type { Mutex } from 'async-mutex';
import { sleep } from '../../protocol/rpc/waiting.ts';

/** A browser goes on working for a moment after it has answered. tabshot may take a frame for its trail. */
const REST_MS = { afterLook: 80, afterAction: 450 };

export interface Timing {
  /** The calls' own time, without the pauses. */
  ms: number;
  /** How long the tool had been idle before each call. It is more than the pause when another tool had the machine. */
  pauses: number[];
}

export class Clock {
  #run: (Timing & { acts: boolean }) | undefined;
  #answeredAt = 0;

  constructor(
    private readonly machine: Mutex,
    private readonly pauseMs: number,
  ) {}

  /** Every call of the tool goes through this. One that is not timed has no pause. */
  async call<T>(send: () => Promise<T>): Promise<T> {
    const run = this.#run;
    if (run) await sleep(Math.max(0, this.#answeredAt + this.pauseMs - performance.now()));
    const release = await this.machine.acquire();
    const began = performance.now();
    run?.pauses.push(began - this.#answeredAt);
    try {
      return await send();
    } finally {
      this.#answeredAt = performance.now();
      if (run) run.ms += this.#answeredAt - began;
      setTimeout(release, run?.acts ? REST_MS.afterAction : REST_MS.afterLook);
    }
  }

  async time<T>(acts: boolean, step: () => Promise<T>): Promise<Timing & { result: T }> {
    const run = { ms: 0, pauses: [], acts };
    this.#run = run;
    const result = await step().finally(() => (this.#run = undefined));
    return { ...run, result };
  }
}
