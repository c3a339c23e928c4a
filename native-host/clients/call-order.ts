// Agent programs send all the calls of a turn at once. A call that names no tab is then meant for the tab that an
// earlier `tab_open` is still opening, and never for the page that the user has in front.
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { unlessAborted } from '../../protocol/rpc/waiting.ts';
import type { Tool } from '../tools/tool.ts';

/** How long a `tab_open` that was announced may take to come. */
const ANNOUNCED_MS = 10_000;

type Answered = { answer: Record<string, unknown> };

const noTabOpened = (): TabshotError =>
  new TabshotError(
    'TAB_NOT_FOUND',
    'The tab_open before this call opened no tab, so nothing was done. Open one, or give `tab`.',
  );

export class CallOrder {
  /** Each `tab_open` that is under way, with whether it gives a tab. */
  readonly #openings = new Set<Promise<boolean>>();
  /** The calls that have waited for those. A later `tab_open` must not take the session away from under them. */
  readonly #followers = new Set<Promise<unknown>>();
  readonly #announced = new Set<(opened: Promise<boolean> | false) => void>();
  /** `failed`: the session has tried to open a tab of its own and has none, so its tab is still one of the user's. */
  #ownTab: 'untried' | 'failed' | 'opened' = 'untried';

  /** Holds the place of a `tab_open` that comes again with the client's roots. */
  announceOpening(): void {
    const opened = new Promise<boolean>((resolve) => {
      this.#announced.add(resolve);
      setTimeout(() => this.#announced.delete(resolve) && resolve(false), ANNOUNCED_MS).unref();
    });
    keepUntilSettled(this.#openings, opened);
  }

  /** Call it as each call comes in, before anything is awaited. `input` has not been validated. */
  run<T extends Answered>(tool: Tool, input: unknown, call: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    if (tool.name === 'tab_open') return this.#open(call);
    if (tool.reach === 'client' && !tool.readOnly) this.#ownTab = 'untried';
    if (tool.reach === 'client' || tool.reach === 'browser') return call();
    if (Object(input).tab !== undefined) {
      if (this.#ownTab === 'failed') this.#ownTab = 'untried';
      return call();
    }
    if (this.#openings.size === 0)
      return this.#ownTab === 'failed' && !tool.readOnly ? Promise.reject(noTabOpened()) : call();
    const earlier = Promise.all(this.#openings);
    const following = (signal ? unlessAborted(earlier, signal) : earlier).then((opened) =>
      opened.at(-1) ? call() : Promise.reject(noTabOpened()),
    );
    return keepUntilSettled(this.#followers, following);
  }

  #open<T extends Answered>(call: () => Promise<T>): Promise<T> {
    const [announced] = this.#announced;
    const answered = announced || this.#followers.size === 0 ? call() : Promise.allSettled(this.#followers).then(call);
    const opened = answered.then(
      ({ answer }) => {
        if (answer.tab !== undefined) this.#ownTab = 'opened';
        return answer.tab !== undefined;
      },
      () => {
        if (this.#ownTab === 'untried') this.#ownTab = 'failed';
        return false;
      },
    );
    if (announced && this.#announced.delete(announced)) announced(opened);
    else keepUntilSettled(this.#openings, opened);
    return answered;
  }
}

function keepUntilSettled<T>(set: Set<Promise<unknown>>, promise: Promise<T>): Promise<T> {
  const forget = (): void => void set.delete(promise);
  set.add(promise);
  promise.then(forget, forget);
  return promise;
}
