import { Mutex } from 'async-mutex';
import type { Extension } from '../../protocol/calls/extension.ts';
import { hasCode, TabshotError } from '../../protocol/rpc/errors.ts';

type NamedTab = number | 'active' | undefined;
type TabUse = 'acts' | 'reads' | 'leaves the session';

/** More than the calls that can be under way, each of which may yet be taken back. */
const KEPT_MOVES = 256;

/** Where a session's call goes when it names no tab. It stays put when the user moves on. */
export class SessionTab {
  /** The tabs that the session has opened, itself or by a click. Some may have closed. */
  readonly own = new Set<number>();
  /** Set when the browser restarted under the session, so that its tab's id may now be another tab's. */
  isLost = false;
  /** Sorted by the number of the call that made each, since calls that overlap can end in any order. */
  #moves: { tab: number; call: number }[] = [];
  #lastCall = 0;
  readonly #entering = new Mutex();

  constructor(private readonly extension: Extension) {}

  get id(): number | undefined {
    return this.#moves.at(-1)?.tab;
  }

  /** Call it as each call comes in. */
  numberCall(): number {
    return ++this.#lastCall;
  }

  /** Gives the way to take the move back, for when the tab is refused. */
  moveTo(tab: number, call: number): () => void {
    const move = { tab, call };
    this.#moves = [...this.#moves, move].sort((a, b) => a.call - b.call).slice(-KEPT_MOVES);
    return () => {
      this.#moves = this.#moves.filter((other) => other !== move);
    };
  }

  /** Finds a call's tab and moves the session there if it should, for one call after the other. */
  enter(named: NamedTab, call: number, use: TabUse): Promise<{ tab: number; undoMove?: () => void }> {
    return this.#entering.runExclusive(async () => {
      const tab = await this.#resolve(named);
      if (use === 'leaves the session' || (named === undefined && this.id !== undefined)) return { tab };
      if (use === 'acts' || this.own.has(tab)) return { tab, undoMove: this.moveTo(tab, call) };
      if (await this.#hasOwnTab()) return { tab };
      // Under the number of the latest move, a look at the user's tab gives way to a tab that is still being opened.
      return { tab, undoMove: this.moveTo(tab, this.#moves.at(-1)?.call ?? 0) };
    });
  }

  async #resolve(named: NamedTab): Promise<number> {
    if (typeof named === 'number') return named;
    if (!named && this.id !== undefined) return this.id;
    if (!named && this.isLost) {
      throw new TabshotError(
        'TAB_NOT_FOUND',
        "The browser restarted, so the session's tab is gone. Pick one from tab_list.",
      );
    }
    const front = await this.extension.frontTab({});
    if (front === null) throw new TabshotError('TAB_NOT_FOUND', 'The browser has no ordinary window. Use tab_open.');
    return front;
  }

  async #hasOwnTab(): Promise<boolean> {
    for (const tab of this.own) {
      const answer = await this.extension.getTab({ tab }).catch((error: unknown) => error);
      if (!hasCode(answer, 'TAB_NOT_FOUND')) return true;
      this.own.delete(tab);
    }
    return false;
  }
}
