// The background's half of content/hooks/dialog-hooks.ts: it holds the request in which a page waits for an answer.

import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { sleep } from '../../../../protocol/rpc/waiting.ts';
import type { HookedDialog, HookReports } from '../../../messages/page-events/hook-calls.ts';
import { type DialogReply, reportDialog } from '../../tab/dialogs.ts';
import type { Tab } from '../../tab/tab.ts';
import type { HookedFrame } from './tab-driver.ts';

/** A dialog that Firefox drops, or a request that the page's policy forbids, has ended by then. */
const CONFIRM_MS = 50;

/** The requests in which one tab's documents wait, by their dialog's key. A request and its report come in either order. */
export class WaitingPages {
  readonly #waits = new Map<string, PromiseWithResolvers<void>>();

  #waitOf(key: string): PromiseWithResolvers<void> {
    const wait = this.#waits.get(key) ?? Promise.withResolvers<void>();
    this.#waits.set(key, wait);
    return wait;
  }

  hold = (key: string): Promise<void> => this.#waitOf(key).promise;

  release = (key: string): void => this.#waitOf(key).resolve();

  forget = (key: string): void => void this.#waits.delete(key);

  releaseAll(): void {
    for (const { resolve } of this.#waits.values()) resolve();
    this.#waits.clear();
  }
}

/** Answers the reports of one document, until `ended`. `agentsTime` gives undefined for no limit. */
export function hearDialogs(
  tab: Tab,
  pages: WaitingPages,
  { call, url, ended }: { call: HookedFrame['call']; url: string; ended: AbortSignal },
  agentsTime: () => Promise<number | undefined>,
): HookReports {
  const closers = new Map<string, () => void>();
  const close = (key: string): void => {
    closers.get(key)?.();
    closers.delete(key);
  };
  ended.addEventListener('abort', () => [...closers.keys()].forEach(close));

  function waitForAgent({ key, type, message }: HookedDialog, ms: number | undefined): void {
    async function answer(reply: DialogReply): Promise<void> {
      await call('setAnswer', { key, ...reply });
      close(key);
    }
    const leaveToUser = (): void => pages.release(key);
    const timer = ms && setTimeout(leaveToUser, ms);
    const closed = reportDialog(tab, { type, message, url, answer, leaveToUser });
    closers.set(key, () => {
      clearTimeout(timer);
      closed();
      pages.release(key);
    });
  }

  return {
    async dialogOpened(dialog) {
      const { key, type, message, waits } = dialog;
      closers.set(key, () => pages.release(key));
      const [ms] = await Promise.all([agentsTime(), sleep(CONFIRM_MS)]);
      const shows = waits || (await call('showsDialog', key).catch(ignoring('the page has gone')));
      if (!shows || !closers.has(key)) return;
      if (!waits) closers.set(key, reportDialog(tab, { type, message, url }));
      else if (ms === 0) close(key);
      else waitForAgent(dialog, ms);
    },
    dialogClosed(key) {
      close(key);
      pages.forget(key);
    },
  };
}
