// Agent programs send all the calls of a turn at once. They go to the host in the order in which they came, and do not
// wait for each other's answers. The exception is a call that names no tab: it is meant for the tab that an earlier
// `tab_open` is still opening, and never for the page that the user has in front.
import { isDeepStrictEqual } from 'node:util';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { unlessAborted } from '../../protocol/rpc/waiting.ts';
import type { Tool } from '../tools/tool.ts';

/** How long a call that has gone back for the client's roots keeps its place. */
const KEPT_MS = 10_000;

type Answered = { answer: Record<string, unknown> };

interface Place {
  /** Resolves once every earlier call has been sent, or has ended. */
  turn: Promise<unknown>;
  /** The earlier `tab_open` calls that were under way, each with whether it gives a tab. */
  openings: Promise<boolean>[];
  markSent: () => void;
  end: (gaveTab: boolean) => void;
}

const noTabOpened = (): TabshotError =>
  new TabshotError(
    'TAB_NOT_FOUND',
    'The tab_open before this call opened no tab, so nothing was done. Open one, or give `tab`.',
  );

export class CallOrder {
  #allSent: Promise<unknown> = Promise.resolve();
  readonly #openings = new Set<Promise<boolean>>();
  readonly #kept = new Map<Place, [Tool, input: unknown]>();
  /** `failed`: the session has tried to open a tab of its own and has none, so its tab is still one of the user's. */
  #ownTab: 'untried' | 'failed' | 'opened' = 'untried';

  /** For a call that comes again, with the client's roots. */
  keepPlace(tool: Tool, input: unknown): void {
    const place = this.#newPlace(tool);
    this.#kept.set(place, [tool, input]);
    setTimeout(() => this.#kept.delete(place) && place.end(false), KEPT_MS).unref();
  }

  /** Call it as each call comes in, before anything is awaited. `input` has not been validated. */
  async run<T extends Answered>(
    tool: Tool,
    input: unknown,
    call: (markSent: () => void) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const [place = this.#newPlace(tool)] =
      [...this.#kept].find(([, kept]) => isDeepStrictEqual(kept, [tool, input])) ?? [];
    this.#kept.delete(place);
    let gaveTab = false;
    try {
      const admitted = place.turn.then(() => this.#admit(tool, input, place));
      await (signal ? unlessAborted(admitted, signal) : admitted);
      const answered = await call(place.markSent);
      gaveTab = answered.answer.tab !== undefined;
      return answered;
    } finally {
      place.end(gaveTab);
    }
  }

  #newPlace(tool: Tool): Place {
    let markSent = (): void => {};
    let endOpening = (_gaveTab: boolean): void => {};
    const [turn, openings] = [this.#allSent, [...this.#openings]];
    const sent = new Promise<void>((resolve) => {
      markSent = resolve;
    });
    const opening = new Promise<boolean>((resolve) => {
      endOpening = resolve;
    });
    this.#allSent = turn.then(() => sent);
    if (tool.name === 'tab_open') this.#openings.add(opening);
    const end = (gaveTab: boolean): void => {
      if (this.#openings.delete(opening) && this.#ownTab !== 'opened') this.#ownTab = gaveTab ? 'opened' : 'failed';
      endOpening(gaveTab);
      markSent();
    };
    return { turn, openings, markSent, end };
  }

  async #admit({ reach, readOnly }: Tool, input: unknown, { openings }: Place): Promise<void> {
    if (reach === 'client' && !readOnly) this.#ownTab = 'untried';
    if (reach === 'client' || reach === 'browser') return;
    if (Object(input).tab !== undefined) {
      if (this.#ownTab === 'failed') this.#ownTab = 'untried';
      return;
    }
    const hasTab = (await Promise.all(openings)).at(-1) ?? (readOnly || this.#ownTab !== 'failed');
    if (!hasTab) throw noTabOpened();
  }
}
