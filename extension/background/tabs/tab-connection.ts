import browser from 'webextension-polyfill';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { thaw } from '../driver/chrome/debugger-session.ts';
import { linkTo, type PageConnection } from './page-connection.ts';
import { getTab, isUnloaded, type Tab } from './tabs.ts';

/** A stuck advert must not hold up work on the page around it. */
const FRAME_ANSWER_MS = 2000;
const CLOSING_MS = 200;

/** One step from a document into a frame in it. */
export interface FrameStep {
  link: PageConnection;
  /** The ref of the frame's element in that document. */
  owner: string;
}

/** The lines to a tab's documents for the length of one job. */
export class TabConnection {
  readonly #links = new Map<number, Promise<PageConnection>>();

  constructor(
    readonly tab: Tab,
    readonly signal: AbortSignal,
  ) {}

  link(frameId = 0): Promise<PageConnection> {
    const link =
      this.#links.get(frameId) ?? linkTo(this.tab.id, frameId, this.signal, frameId ? FRAME_ANSWER_MS : undefined);
    this.#links.set(frameId, link);
    return link;
  }

  async #frames(): Promise<{ frameId: number; parentFrameId: number }[]> {
    const frames = (await browser.webNavigation.getAllFrames({ tabId: this.tab.id })) ?? [];
    return frames.sort((a, b) => a.frameId - b.frameId);
  }

  async #reachable(frames: { frameId: number }[]): Promise<PageConnection[]> {
    const links = await Promise.allSettled(frames.map(({ frameId }) => this.link(frameId)));
    return links.flatMap((link) => (link.status === 'fulfilled' ? [link.value] : []));
  }

  /** The top document, then every frame that can be reached. */
  async allLinks(): Promise<PageConnection[]> {
    const [top, frames] = await Promise.all([this.link(), this.#frames()]);
    return [top, ...(await this.#reachable(frames.filter(({ parentFrameId }) => parentFrameId >= 0)))];
  }

  /** The ref of the element in `parent` that holds `child`. */
  async #ownerOf(parent: PageConnection, child: PageConnection): Promise<string | null> {
    if (import.meta.env.FIREFOX) return parent.call('frameWithId', child.frameId);
    const index = await child.call('frameIndex', null);
    if (index >= 0) return parent.call('frameAt', index);
    // A frame in a shadow root has no index, so it knocks and the parent sees where that came from.
    const knock = crypto.randomUUID();
    await parent.call('listenForKnock', knock);
    await child.call('knock', knock);
    return parent.call('whoKnocked', knock, { ms: FRAME_ANSWER_MS });
  }

  /** The frames directly in `parent`, each with the ref of its element. */
  async childrenOf(parent: PageConnection): Promise<FrameStep[]> {
    const frames = (await this.#frames()).filter(({ parentFrameId }) => parentFrameId === parent.frameId);
    const steps = await Promise.all(
      (await this.#reachable(frames)).map(async (link) => {
        const owner = await this.#ownerOf(parent, link).catch(() => null);
        return owner ? [{ link, owner }] : [];
      }),
    );
    return steps.flat();
  }

  /** The documents around `link`, outermost first, each with the ref of the frame element that leads on. */
  async pathTo(link: PageConnection): Promise<FrameStep[]> {
    if (link.frameId === 0) return [];
    const parentId = (await this.#frames()).find(({ frameId }) => frameId === link.frameId)?.parentFrameId;
    const parent = parentId === undefined ? undefined : await this.link(parentId);
    const owner = parent && (await this.#ownerOf(parent, link));
    if (!parent || !owner) throw new TabshotError('PAGE_CHANGED', "The target's frame has gone. Try again.");
    return [...(await this.pathTo(parent)), { link: parent, owner }];
  }

  close(): void {
    for (const link of this.#links.values()) {
      link.then(
        ({ close }) => close(),
        () => {},
      );
    }
  }
}

function refuseUnusable(tab: Tab): void {
  // A Chrome tab that was discarded has no size, and gives no pixels by any means, until it is shown again.
  if (isUnloaded(tab) || (!import.meta.env.FIREFOX && tab.width === 0 && !tab.active)) {
    const remedy = import.meta.env.FIREFOX
      ? 'Load it again with page_navigate {history: "reload"}'
      : 'Open its URL with tab_open, or ask the user to show it';
    throw new TabshotError('TAB_DISCARDED', `The browser unloaded this tab to save memory. ${remedy}.`);
  }
  if (!/^https?:/.test(tab.url ?? '')) {
    throw new TabshotError(
      'CAPTURE_UNSUPPORTED',
      "The tab shows no web page: it is empty, a local file or one of the browser's own pages. Pick another from tab_list, or use tab_open.",
    );
  }
}

/** Runs one job on a tab's page. The next waits until this one has tidied up, even if its caller has left. */
export function withTab<T>(
  tabId: number,
  signal: AbortSignal,
  work: (connection: TabConnection) => Promise<T>,
): Promise<T> {
  return navigator.locks.request(`tab:${tabId}`, { signal }, async () => {
    const tab = await getTab(tabId);
    refuseUnusable(tab);
    const current = new TabConnection(tab, signal);
    try {
      if (!import.meta.env.FIREFOX && tab.frozen) await thaw(tabId, signal);
      return await work(current);
    } catch (error) {
      throw await explained(tabId, error, signal);
    } finally {
      current.close();
    }
  });
}

/** A closing tab fails whatever was under way in some other way first, and is still listed for a moment. */
async function explained(tabId: number, error: unknown, signal: AbortSignal): Promise<unknown> {
  const vague = !(error instanceof TabshotError) || ['PAGE_CHANGED', 'DEBUGGER_UNAVAILABLE'].includes(error.code);
  if (!vague || signal.aborted) return error;
  await sleep(CLOSING_MS);
  return getTab(tabId).then(
    () => error,
    (gone) => gone,
  );
}
