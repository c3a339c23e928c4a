import { Mutex } from 'async-mutex';
import type { RecordedSession } from '../../../protocol/calls/act.ts';
import { recordingCalls, type TrailFrame } from '../../../protocol/calls/recording.ts';
import { type Caller, caller } from '../../../protocol/rpc/contract.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { hasCode, messageOf } from '../../../protocol/rpc/errors.ts';
import type { Peer } from '../../../protocol/rpc/peer.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { allowance } from '../../messages/rate-limit.ts';

/** For watched tabs. Each kind has its own, so that what a page can cause never uses up the room of real input. */
const LIMITS = {
  input: { atOnce: 200, perSecond: 10 },
  script: { atOnce: 30, perSecond: 1, inAll: 500 },
  page: { atOnce: 30, perSecond: 1, inAll: 2000 },
};
const MAX_WAITING = 300;
const HOST_WAIT_MS = 60_000;
const RETRY_MS = 200;

/** Empty when the record was not stored. */
export type RecordId = Promise<number | null | undefined>;

/** One session's records on their way to the host, in order. */
export class Recording {
  /** Events that were past a limit, and writes that failed. */
  leftOut = 0;
  /** Why the latest write failed. */
  fault: string | undefined;
  readonly #allowances = {
    input: allowance(LIMITS.input),
    script: allowance(LIMITS.script),
    page: allowance(LIMITS.page),
  };
  readonly #order = new Mutex();
  readonly #waiting = new Set<Promise<unknown>>();

  constructor(
    readonly session: RecordedSession,
    private readonly host: Pick<Peer, 'call'>,
    private readonly onChange?: () => void,
  ) {}

  /** Whether one more watched event is within the limits. */
  admits(kind: keyof typeof LIMITS): boolean {
    const room = kind === 'input' ? MAX_WAITING : MAX_WAITING / 2;
    if (this.#waiting.size < room && this.#allowances[kind]()) return true;
    if (this.leftOut++ === 0) this.onChange?.();
    return false;
  }

  /** Runs `write` after those before it. It never fails, and its calls wait for a host that has died to be back. */
  write<T>(write: (host: Caller<typeof recordingCalls>) => Promise<T>): Promise<T | undefined> {
    const host = this.#hostFromNow();
    return this.#track(this.#order.runExclusive(() => write(host)).catch(ignoring('it is counted as left out')));
  }

  /** Stores a record's frame when that has come. Neither later records nor an action's answer wait for it. */
  addFrame(record: RecordId, coming: Promise<TrailFrame>): void {
    const { session } = this;
    const adding = Promise.all([record, coming]).then(async ([id, frame]) => {
      if (id) await this.#hostFromNow().addFrame({ session, id, frame }).catch(ignoring('it is counted as left out'));
    });
    void this.#track(adding);
  }

  /** Resolves when every write so far has ended. Frames are not waited for. */
  async written(): Promise<void> {
    await this.#order.runExclusive(() => {});
  }

  /** Resolves when every write and frame so far has been stored, or has failed. */
  async stored(): Promise<void> {
    await Promise.all(this.#waiting);
  }

  #hostFromNow(): Caller<typeof recordingCalls> {
    const deadline = Date.now() + HOST_WAIT_MS;
    return caller(recordingCalls, { call: (name, params) => this.#call(name, params, deadline) });
  }

  #track<T>(work: Promise<T>): Promise<T> {
    this.#waiting.add(work);
    return work.finally(() => this.#waiting.delete(work));
  }

  async #call(name: string, params: unknown, deadline: number): Promise<unknown> {
    for (; ; await sleep(RETRY_MS)) {
      try {
        const result = await this.host.call(name, params, { signal: AbortSignal.timeout(HOST_WAIT_MS) });
        this.#report(undefined);
        return result;
      } catch (error) {
        if (hasCode(error, 'NO_BROWSER') && Date.now() < deadline) continue;
        this.leftOut++;
        this.#report(messageOf(error));
        throw error;
      }
    }
  }

  #report(fault: string | undefined): void {
    if (fault === this.fault) return;
    this.fault = fault;
    this.onChange?.();
  }
}
