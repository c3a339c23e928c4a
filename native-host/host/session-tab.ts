import type { Extension } from '../../protocol/calls/extension.ts';
import { hasCode, TabshotError } from '../../protocol/rpc/errors.ts';

/** Where a session's call goes when it names no tab. It stays put when the user moves on. */
export class SessionTab {
  id: number | undefined;
  /** The tabs that the session has opened, itself or by a click. Some may have closed. */
  readonly own = new Set<number>();
  /** Set when the browser restarted under the session, so that its tab's id may now be another tab's. */
  isLost = false;
  /** Calls that overlap move the session in the order in which they were made. These number them. */
  #lastCall = 0;
  #movedBy = 0;

  constructor(private readonly extension: Extension) {}

  async resolve(named: number | 'active' | undefined): Promise<number> {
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

  /** Call it as a `tab_open` begins, and its result with the new tab. */
  beginOpening(): (tab: number) => void {
    const call = ++this.#lastCall;
    return (tab) => {
      this.own.add(tab);
      if (call > this.#movedBy) [this.id, this.#movedBy] = [tab, call];
    };
  }

  /** Follows a call that names a tab. Gives the way to take that back, for when the tab is refused. */
  async follow(tab: number, { onlyReads }: { onlyReads: boolean }): Promise<() => void> {
    const [previous, movedBy] = [this.id, this.#movedBy];
    const readsUsersTab = onlyReads && !this.own.has(tab);
    const staysHere = readsUsersTab && this.own.size > 0 && (await this.#hasOwnTab());
    if (staysHere || this.#movedBy !== movedBy) return () => {};
    this.id = tab;
    // A tab that is still being opened goes before one of the user's that was only read.
    if (!readsUsersTab) this.#movedBy = ++this.#lastCall;
    return () => {
      if (this.id === tab) [this.id, this.#movedBy] = [previous, movedBy];
    };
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
