import browser from 'webextension-polyfill';
import { dialogOpenError } from '../../../protocol/calls/dialog-words.ts';
import type { Policy, Scope } from '../../../protocol/model/policy.ts';
import { askAbout, limitsSites, refusePage } from '../../../protocol/model/sites.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import type { PageConnection } from '../../messages/page-calls.ts';
import { driver } from '../current-driver.ts';
import { type Tab, type TabDriver, tabCrashed } from '../driver/driver.ts';
import type { Input } from '../driver/input.ts';
import { dialogIn, onDialog } from '../driver/open-dialogs.ts';
import { onNavigation } from '../navigation/navigation.ts';
import { awaitsNextPage } from '../navigation/next-page.ts';
import { hasCrashedSince } from './crashed-tab.ts';
import { type FrameInfo, hostToAllow, listFrames, withheldWarnings } from './frames.ts';
import { linkTo } from './page-connection.ts';
import { getTab } from './tabs.ts';
import { refuseOtherThanWebPage } from './unreachable-page.ts';

/** A stuck advert must not hold up work on the page around it. */
const FRAME_ANSWER_MS = 2000;
const CLOSING_MS = 200;

/** One step from a document into a frame in it. */
export interface FrameStep {
  link: PageConnection;
  /** The ref of the frame's element in that document. */
  owner: string;
}

/** What one job (a run of `withTab`) holds of a tab: a port to the script in each document, and the browser's driver. */
export class TabConnection {
  readonly driver: TabDriver;
  /** Aborts with `signal`, and with DIALOG_OPEN when the tab shows a dialog. Whatever waits for the page takes this. */
  readonly untilDialog: AbortSignal;
  readonly #stopHearingDialogs: () => void;
  readonly #links = new Map<number, Promise<PageConnection>>();
  /** Every frame that the job has seen listed or set off for a page. */
  readonly frameIds = new Set<number>();
  readonly #stopListening: () => void;

  constructor(
    readonly tab: Tab,
    readonly policy: Policy,
    readonly signal: AbortSignal,
  ) {
    const dialogOpened = new AbortController();
    this.#stopHearingDialogs = onDialog(tab.id, (dialog) => dialogOpened.abort(dialogOpenError(dialog, policy)));
    this.untilDialog = AbortSignal.any([signal, dialogOpened.signal]);
    this.driver = driver.driveTab({ tab, policy, signal: this.untilDialog, link: () => this.link() });
    this.#stopListening = onNavigation(({ tab: id, frameId }) => id === tab.id && this.frameIds.add(frameId));
  }

  /** Real once the tab is held. */
  get input(): Input {
    return driver.inputOf(this.tab.id, this.untilDialog);
  }

  /** Refuses a tab whose page the caller may not use. Call it once linked: a link ends with its document. */
  async enforcePolicy(): Promise<void> {
    if (!limitsSites(this.policy)) return;
    const top = await browser.webNavigation.getFrame({ tabId: this.tab.id, frameId: 0 });
    refusePage(top?.url ?? '', this.policy);
  }

  /** For an answer: tells of the frames that it leaves out. */
  async withheldFramesWarnings(): Promise<string[]> {
    return limitsSites(this.policy) ? withheldWarnings(await this.frames(), this.policy) : [];
  }

  /** Call it when the agent wants what is in this frame element. If the user could allow the frame, they are asked. */
  async askAboutFrame({ link: parent, owner }: FrameStep): Promise<void> {
    const frames = this.policy.allowedHosts ? await this.frames() : [];
    const askable = frames.filter((one) => one.parentFrameId === parent.frameId && hostToAllow(one, this.policy));
    // The script in such a frame is asked only which element holds it.
    const isHeldByOwner = async ({ frameId }: FrameInfo): Promise<boolean> => {
      const child = await linkTo(this.tab.id, frameId, this.untilDialog, FRAME_ANSWER_MS);
      return (await driver.frameOwner(parent, child).finally(child.close)) === owner;
    };
    const held = await Promise.all(askable.map((one) => isHeldByOwner(one).catch(ignoring('the frame has gone'))));
    askAbout(askable[held.indexOf(true)]?.withheld, this.policy);
  }

  /** The top document that the tab has by now. `link` keeps to the one that the job began with. */
  async currentTop(): Promise<PageConnection> {
    const known = await this.link().catch(ignoring('the top document is connected anew'));
    if (known && !known.closed.aborted) return known;
    this.#links.set(0, linkTo(this.tab.id, 0, this.untilDialog, FRAME_ANSWER_MS));
    return this.link();
  }

  /** The document that a frame has by now. One that did not answer in time is not waited for again. */
  async currentFrame(frameId: number): Promise<PageConnection> {
    const known = await this.link(frameId).catch((error) => {
      if (hasCode(error, 'PAGE_UNRESPONSIVE')) throw error;
    });
    if (known && !known.closed.aborted) return known;
    this.#links.delete(frameId);
    return this.link(frameId);
  }

  async renderIfHidden(): Promise<void> {
    const { hidden } = await (await this.link()).call('display', null, { ms: FRAME_ANSWER_MS });
    if (hidden) await this.driver.render();
  }

  /** The port to a frame's content script, which is injected on first use. Frame 0 is the top document. */
  link(frameId = 0): Promise<PageConnection> {
    const link =
      this.#links.get(frameId) ?? (frameId ? this.#linkFrame(frameId) : linkTo(this.tab.id, 0, this.untilDialog));
    this.#links.set(frameId, link);
    return link;
  }

  /** A frame of a site that is blocked or not allowed counts as out of reach: it is not read, touched or shown. */
  async #linkFrame(frameId: number): Promise<PageConnection> {
    const link = await linkTo(this.tab.id, frameId, this.untilDialog, FRAME_ANSWER_MS);
    // Checked once linked, so that the check is of the document that the port leads to.
    const frames = limitsSites(this.policy) ? await this.frames() : [];
    if (!frames.some((frame) => frame.frameId === frameId && frame.withheld)) return link;
    link.close();
    throw new TabshotError('CAPTURE_UNSUPPORTED', 'The frame is of a site that the user has not allowed.');
  }

  async frames(): Promise<FrameInfo[]> {
    const frames = await listFrames(this.tab.id, this.policy);
    for (const { frameId } of frames) this.frameIds.add(frameId);
    return frames;
  }

  async #reachable(frames: FrameInfo[]): Promise<PageConnection[]> {
    const allowed = frames.filter(({ withheld }) => !withheld);
    const links = await Promise.allSettled(allowed.map(({ frameId }) => this.link(frameId)));
    return links.flatMap((link) => (link.status === 'fulfilled' ? [link.value] : []));
  }

  /** The top document, then every frame that can be reached. */
  async allLinks(): Promise<PageConnection[]> {
    const [top, frames] = await Promise.all([this.link(), this.frames()]);
    return [top, ...(await this.#reachable(frames.filter(({ parentFrameId }) => parentFrameId >= 0)))];
  }

  /** The frames directly in `parent`, each with the ref of its element. */
  async childrenOf(parent: PageConnection): Promise<FrameStep[]> {
    const frames = (await this.frames()).filter(({ parentFrameId }) => parentFrameId === parent.frameId);
    const steps = await Promise.all(
      (await this.#reachable(frames)).map(async (link) => {
        const owner = await driver.frameOwner(parent, link).catch(ignoring('the frame has gone'));
        return owner ? [{ link, owner }] : [];
      }),
    );
    return steps.flat();
  }

  /** The documents around `link`, outermost first, each with the ref of the frame element that leads on. */
  async pathTo(link: PageConnection): Promise<FrameStep[]> {
    if (link.frameId === 0) return [];
    const parentId = (await this.frames()).find(({ frameId }) => frameId === link.frameId)?.parentFrameId;
    const parent = parentId === undefined ? undefined : await this.link(parentId);
    const owner = parent && (await driver.frameOwner(parent, link));
    if (!parent || !owner) throw new TabshotError('PAGE_CHANGED', "The target's frame has gone. Try again.");
    return [...(await this.pathTo(parent)), { link: parent, owner }];
  }

  async close(): Promise<void> {
    this.#stopListening();
    this.#stopHearingDialogs();
    // Detaching the debugger fires a blur, which would close menus. The content script mutes that blur only until just
    // after its port closes, so the driver is closed first.
    await this.driver.close();
    for (const link of this.#links.values()) link.then(({ close }) => close(), ignoring('the line never opened'));
  }
}

export function refuseDialog(tabId: number, policy: Policy): void {
  const dialog = dialogIn(tabId);
  if (dialog) throw dialogOpenError(dialog, policy);
}

/** Runs one job on a tab's page. The next waits until this one has tidied up, even if its caller has left. */
export function withTab<T>(
  { tab: tabId, policy, emulation }: Scope,
  signal: AbortSignal,
  work: (connection: TabConnection) => Promise<T>,
): Promise<T> {
  return navigator.locks.request(`tab:${tabId}`, { signal }, async () => {
    const tab = await getTab(tabId);
    refusePage(tab.url ?? '', policy);
    refuseDialog(tabId, policy);
    if (emulation) await driver.emulator?.set(tabId, emulation);
    const connection = new TabConnection(tab, policy, signal);
    try {
      await driver.makeUsable(tab, signal);
      refuseOtherThanWebPage(tab);
      return await work(connection);
    } catch (error) {
      throw await explained(tab, error, signal);
    } finally {
      await connection.close();
    }
  });
}

/** Names the cause of a failure, where that is the state of the tab. */
async function explained(tab: Tab, error: unknown, signal: AbortSignal): Promise<unknown> {
  const tabId = tab.id;
  if (hasCode(error, 'PAGE_UNRESPONSIVE') && (await awaitsNextPage(tabId))) {
    return new TabshotError(
      'PAGE_UNRESPONSIVE',
      'The tab does not answer, as it is waiting for another page that has not come. Use page_wait, or try again later.',
    );
  }
  // A closing tab fails whatever was under way in some other way first, and is still listed for a moment.
  const vague = !(error instanceof TabshotError) || ['PAGE_CHANGED', 'DEBUGGER_UNAVAILABLE'].includes(error.code);
  if (!vague || signal.aborted) return error;
  await sleep(CLOSING_MS);
  if (hasCode(error, 'PAGE_CHANGED') && (await hasCrashedSince(tab, signal))) return tabCrashed();
  return getTab(tabId).then(
    () => error,
    (gone) => gone,
  );
}
