// Chrome's debugger on one tab, for as long as tabshot wants it there.
//
// Chrome refuses the debugger while another extension has a frame in the tab, and takes it away the moment that such a
// frame begins to load, as a password manager's menu does when a field gets the focus. So the
// frames are set aside (extension-frames.ts), the debugger attaches again, and its settings are sent again. Commands
// wait meanwhile, and their senders notice nothing.
import { ignoring, timed } from '../../../../protocol/rpc/debug-log.ts';
import { messageOf } from '../../../../protocol/rpc/errors.ts';
import { sleep, within } from '../../../../protocol/rpc/waiting.ts';
import { LOST_MS } from '../devtools-screenshots.ts';
import { ExtensionFrames } from './extension-frames.ts';
import { dropPrerenderedPages } from './prerendered-pages.ts';

export const OTHER_EXTENSION = /different extension/;
export const CANCELLED_BY_USER = 'canceled_by_user';

/** Chrome had passed the command on, and will not say what came of it. */
const CUT_OFF = /Detached while handling/;
const TAKEN_AWAY = new RegExp(`${OTHER_EXTENSION.source}|${CUT_OFF.source}|Debugger is not attached`);
/** The commands that last until the debugger detaches. Without its verb, each has the name of the one that undoes it. */
const SETTING = /^(Emulation|Input|Page|Target)\.(?:set|clear|start|stop)(.+)/;

const FIRST_PAUSE_MS = 20;
/** An extension that brings a frame back this often in a row is left to have its way. */
const MAX_RETURNS = 5;

type Params = Record<string, unknown> | undefined;

export class Attachment {
  /** The sessions of the cross-site frames that have been announced. */
  readonly frames = new Set<string>();
  readonly #lost = new AbortController();
  /** Aborts, with Chrome's reason if it has one, when the debugger has left for good. */
  readonly lost = this.#lost.signal;
  readonly #extensionFrames: ExtensionFrames;
  /** Oldest first. */
  readonly #settings = new Map<string, [method: string, params: Params]>();
  #isAttached = false;
  /** Set while the debugger is being attached again. */
  returning: Promise<void> | undefined;
  #returnsLeft = MAX_RETURNS;
  #commandsUnderWay = 0;
  /** When a page last came while the debugger was away. */
  #newPageAt = 0;

  /** `isNeeded` says whether a call depends on the debugger at this moment. */
  constructor(
    private readonly tabId: number,
    private readonly isNeeded: () => boolean,
  ) {
    this.#extensionFrames = new ExtensionFrames(
      tabId,
      () => void this.detach('the user has clicked or typed in the tab'),
    );
  }

  async attach(): Promise<void> {
    await this.#attachNow().catch((error) => {
      if (!OTHER_EXTENSION.test(messageOf(error))) throw error;
      return this.#attachPastFrames();
    });
  }

  async #attachNow(): Promise<void> {
    const { tabId } = this;
    await chrome.debugger.attach({ tabId }, '1.3');
    this.#isAttached = true;
    // From here on dialogs are reported. That holds at once, while the answer would wait for the page.
    chrome.debugger.sendCommand({ tabId }, 'Page.enable').catch(ignoring('the next command meets the same fault'));
    await dropPrerenderedPages(tabId);
  }

  async #attachPastFrames(): Promise<void> {
    await timed("set other extensions' frames aside", this.#extensionFrames.setAside());
    const deadline = performance.now() + LOST_MS;
    for (let pause = FIRST_PAUSE_MS; ; pause *= 2) {
      // A frame takes a moment to unload, and one whose page is just arriving ignores the request.
      await this.#extensionFrames.blank({ nameless: pause > FIRST_PAUSE_MS });
      await sleep(pause);
      this.lost.throwIfAborted();
      try {
        return await this.#attachNow();
      } catch (error) {
        // Chrome can refuse commands and yet leave the debugger attached.
        const isLeftOver = /already attached/.test(messageOf(error));
        if (!(isLeftOver || OTHER_EXTENSION.test(messageOf(error))) || performance.now() + 2 * pause > deadline)
          throw error;
        if (isLeftOver) await chrome.debugger.detach({ tabId: this.tabId }).catch(ignoring('the next try says why'));
      }
    }
  }

  /** Call it when Chrome says that it has detached the debugger. */
  noteDetached(reason: string): void {
    if (reason === CANCELLED_BY_USER) this.#lose(reason);
    else this.#comeBack();
  }

  #comeBack(): void {
    this.#isAttached = false;
    this.frames.clear();
    this.returning ??= this.#attachAgain()
      .catch((error) => this.#lose(error))
      .finally(() => (this.returning = undefined));
  }

  async #attachAgain(): Promise<void> {
    const { tabId } = this;
    const isNeeded = this.#commandsUnderWay > 0 || this.isNeeded();
    const { active } = await chrome.tabs.get(tabId);
    // Between calls, a menu in the tab in front may well be the user's.
    if (active && !isNeeded) return this.#lose(new Error('A different extension has put a frame in.'));
    const onCommitted = (page: { tabId: number; frameId: number }): void => {
      if (page.tabId === tabId && page.frameId === 0) this.#newPageAt = performance.now();
    };
    chrome.webNavigation.onCommitted.addListener(onCommitted);
    try {
      while (!this.#isAttached && !this.lost.aborted) {
        if (this.#returnsLeft-- === 0) throw new Error('A different extension keeps putting its frame back.');
        await this.#attachPastFrames();
        const settings = [...this.#settings.values()];
        await within(
          LOST_MS,
          Promise.allSettled(settings.map((one) => chrome.debugger.sendCommand({ tabId }, ...one))),
        );
      }
    } finally {
      chrome.webNavigation.onCommitted.removeListener(onCommitted);
    }
  }

  #lose(reason?: unknown): void {
    this.#lost.abort(reason);
    this.#extensionFrames.putBack();
  }

  /** `sessionId` addresses a cross-site frame. */
  async send(method: string, params: Params, sessionId?: string): Promise<unknown> {
    const isInput = /^Input\.(dispatch|insert)/.test(method);
    const endInput = isInput ? this.#extensionFrames.expectOwnInput() : undefined;
    this.#returnsLeft = MAX_RETURNS;
    this.#commandsUnderWay++;
    try {
      const answer = await this.#deliver(method, params, sessionId, isInput);
      const name = sessionId ? undefined : SETTING.exec(method)?.slice(1).join();
      if (name) {
        this.#settings.delete(name);
        this.#settings.set(name, [method, params]);
      }
      return answer;
    } finally {
      this.#commandsUnderWay--;
      endInput?.();
    }
  }

  async #deliver(method: string, params: Params, sessionId: string | undefined, isInput: boolean): Promise<unknown> {
    for (const began = performance.now(); ; ) {
      if (this.returning) await this.returning;
      this.lost.throwIfAborted();
      if (isInput && this.#newPageAt > began) throw new Error('The tab navigated or closed.');
      try {
        return await chrome.debugger.sendCommand({ tabId: this.tabId, sessionId }, method, params);
      } catch (error) {
        if (this.lost.aborted || sessionId || !TAKEN_AWAY.test(messageOf(error))) throw error;
        if (!this.returning) this.#comeBack();
        if (!isInput || !CUT_OFF.test(messageOf(error))) continue;
        // Input is never sent twice. The page's guard tells whether it came.
        await this.returning;
        return this.lost.throwIfAborted();
      }
    }
  }

  async detach(why = 'tabshot has let go of the tab'): Promise<void> {
    this.#lost.abort(new Error(why));
    await this.returning;
    await chrome.debugger.detach({ tabId: this.tabId }).catch(ignoring('the tab has closed, or the debugger has left'));
    this.#extensionFrames.putBack();
  }
}
