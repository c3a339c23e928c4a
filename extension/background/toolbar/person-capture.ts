import { hostCalls } from '../../../protocol/calls/host.ts';
import { caller } from '../../../protocol/rpc/contract.ts';
import { failureOf, hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import { failureForPerson, withoutAgentAdvice } from '../../../protocol/words/for-person.ts';
import type { PageDocument } from '../../messages/page-calls.ts';
import type { CaptureKind, LastCapture } from '../../messages/ui-calls.ts';
import type { HostLink } from '../link/host-link.ts';
import type { BrowserTab } from '../tab/browser-tab.ts';
import { frontTab } from '../tab/browser-tab.ts';
import { onTabEvent, tabOf } from '../tab/tabs.ts';
import { refuseOtherThanWebPage } from '../tab/unreachable-page.ts';
import { PICK_MS, pointForAgent } from './pointing.ts';

/** How long the badge tells how a capture has ended. */
const NEWS_MS = 5000;
/** A failure that nobody has looked at is forgotten after this time. */
const FAILURE_MS = 60_000;

/** Null if the person cancels, leaves the page or walks away. */
async function pickIn(
  browserTab: BrowserTab,
  signal: AbortSignal,
  pick: (top: PageDocument) => Promise<string | null>,
): Promise<string | null> {
  const tab = tabOf(browserTab.id);
  refuseOtherThanWebPage(browserTab, tab.navigation.latest);
  const picking = new AbortController();
  tab.use(picking.signal, undefined);
  try {
    const top = await tab.documents.open(0, signal);
    return await pick(top)
      .catch((error) =>
        hasCode(error, 'PAGE_CHANGED') || hasCode(error, 'PAGE_UNRESPONSIVE') ? null : Promise.reject(error),
      )
      .finally(top.close);
  } finally {
    picking.abort();
  }
}

/** The captures that the person at the browser asks for, in the popup or by shortcut. One runs at a time. */
export class ToolbarCaptures {
  latest: LastCapture | undefined;
  #reportedAt = 0;
  #tab: number | undefined;
  #picking = new AbortController();

  constructor(
    private readonly host: HostLink,
    private readonly onChange: () => void,
  ) {
    onTabEvent(({ id }, event) => {
      if (event.kind === 'commit' && !event.frameId && id === this.#tab) this.forgetFailure();
    });
  }

  /** The latest capture, while the badge should tell of it. */
  get news(): LastCapture | undefined {
    return this.latest?.state === 'running' || Date.now() - this.#reportedAt < NEWS_MS ? this.latest : undefined;
  }

  forgetFailure(): void {
    if (this.latest?.state === 'failed') this.#report(undefined);
  }

  /** Saves a picture of the tab in front. A pick that is still open gives way. */
  async start(kind: CaptureKind): Promise<void> {
    if (this.latest?.state === 'running') return;
    this.#picking.abort();
    this.#picking = new AbortController();
    const { signal } = this.#picking;
    const picks = kind === 'element' || kind === 'for-agent';
    this.#report(picks ? undefined : { state: 'running', progress: 0 });
    try {
      const tab = await frontTab();
      if (!tab) throw new TabshotError('TAB_NOT_FOUND', 'There is no tab to capture.');
      this.#tab = tab.id;
      const pick = (top: PageDocument): Promise<string | null> => {
        this.#report({ state: 'picking' });
        return kind === 'element'
          ? top.call('pickElement', null, { ms: PICK_MS })
          : pointForAgent(top, tab.id, this.host);
      };
      const ref = picks ? await pickIn(tab, signal, pick) : undefined;
      if (ref === null) this.#report(undefined);
      else await this.#save({ tab: tab.id, fullPage: kind === 'full-page', ref });
    } catch (error) {
      if (!signal.aborted) this.#report({ state: 'failed', message: failureForPerson(failureOf(error)) });
    }
  }

  async #save({ tab, fullPage, ref }: { tab: number; fullPage: boolean; ref?: string }): Promise<void> {
    if (ref) this.#report({ state: 'running', progress: 0 });
    const { savedTo, warnings } = await caller(hostCalls, this.host).saveCapture(
      { tab, fullPage, target: ref ? { ref } : undefined },
      { onNote: (progress) => this.#report({ state: 'running', progress }) },
    );
    this.#report({ state: 'saved', savedTo, warnings: warnings.map(withoutAgentAdvice) });
  }

  #report(state: LastCapture | undefined): void {
    this.latest = state;
    this.#reportedAt = Date.now();
    this.onChange();
    if (state && state.state !== 'running') setTimeout(this.onChange, NEWS_MS + 100);
    if (state?.state === 'failed') setTimeout(() => this.latest === state && this.forgetFailure(), FAILURE_MS);
  }
}
