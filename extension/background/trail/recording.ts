import { watchedTrailCalls } from '../../../protocol/calls/watch.ts';
import { type Caller, caller } from '../../../protocol/rpc/contract.ts';
import { hasCode, messageOf } from '../../../protocol/rpc/errors.ts';
import type { Peer } from '../../../protocol/rpc/peer.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { allowance } from '../../messages/rate-limit.ts';

/** Each has its own, so that what a page can cause never uses up the room of real input. */
const LIMITS = {
  input: { atOnce: 200, perSecond: 10 },
  script: { atOnce: 30, perSecond: 1, inAll: 500 },
  page: { atOnce: 30, perSecond: 1, inAll: 2000 },
};
const MAX_WAITING = 300;
const HOST_WAIT_MS = 60_000;
const RETRY_MS = 200;

export type Trail = Caller<typeof watchedTrailCalls>;

/** One session of the trail: its limits, and its records on their way to the host, in order. */
export class Recording {
  leftOut = 0;
  /** Why the latest record was not stored. */
  fault: string | undefined;
  readonly #allowances = {
    input: allowance(LIMITS.input),
    script: allowance(LIMITS.script),
    page: allowance(LIMITS.page),
  };
  #line: Promise<void> = Promise.resolve();
  #waiting = 0;

  constructor(
    readonly session: number,
    private readonly host: Pick<Peer, 'call'>,
    private readonly onChange: () => void,
  ) {}

  /** Whether one more event is within the limits. */
  admits(kind: keyof typeof LIMITS): boolean {
    if (this.#waiting < (kind === 'input' ? MAX_WAITING : MAX_WAITING / 2) && this.#allowances[kind]()) return true;
    if (this.leftOut++ === 0) this.onChange();
    return false;
  }

  /** Runs `write` after those before it. Its calls wait for a host that has died to be back. */
  store(write: (trail: Trail) => Promise<unknown>): Promise<void> {
    const deadline = Date.now() + HOST_WAIT_MS;
    const call = (name: string, params: unknown): Promise<unknown> =>
      this.host.call(name, params, { signal: AbortSignal.timeout(HOST_WAIT_MS) }).catch(async (error) => {
        if (!hasCode(error, 'NO_BROWSER') || Date.now() > deadline) throw error;
        await sleep(RETRY_MS);
        return call(name, params);
      });
    this.#waiting++;
    this.#line = this.#line
      .then(() => write(caller(watchedTrailCalls, { call })))
      .then(
        () => this.#settle(undefined),
        (error) => this.#settle(messageOf(error)),
      );
    return this.#line;
  }

  #settle(fault: string | undefined): void {
    this.#waiting--;
    if (fault) this.leftOut++;
    if (fault === this.fault) return;
    this.fault = fault;
    this.onChange();
  }
}
