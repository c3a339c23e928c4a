// Firefox tells extensions nothing of a page's dialogs and console, so the pages of a session's tabs get hooks for them
// (content/hooks/). The hooks open a port of their own, as they must be there before the page's first script, and take
// themselves out when it closes.
//
// Only a registered script runs that early, and it is registered for a host, never for a tab. So each request for a
// document in a session's tab waits until its host is registered, and the registration ends once it has started. If a
// tab of the user's loads from that host in that moment, its port is closed at once.

import browser, { type Runtime, type WebRequest } from 'webextension-polyfill';
import type { Policy } from '../../../../protocol/model/policy.ts';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import type { Routes } from '../../../../protocol/rpc/peer.ts';
import { within } from '../../../../protocol/rpc/waiting.ts';
import { pageChanged, SIDE_ANSWER_MS } from '../../../messages/page-calls.ts';
import { HOOKS_PORT, type HookCalls, WAIT_PATH } from '../../../messages/page-events/hook-calls.ts';
import { portPeer } from '../../../messages/port-peer.ts';
import type { DrivenJob, JobDriver, TabDriver } from '../../tab/driver.ts';
import type { Tab, TabEvent } from '../../tab/tab.ts';
import { knownTab, openTabs, tabOf } from '../../tab/tabs.ts';
import { HOOKS_SCRIPT, registerHooksFor } from './hook-registrations.ts';
import { hearDialogs, WaitingPages } from './hooked-dialogs.ts';
import { firefoxJobDriver } from './job-driver.ts';
import { keepResponseBodies } from './response-bodies.ts';

/** In the tab in front, a dialog is the agent's if it opens this soon after its call, and then for this long. */
const IN_FRONT_MS = 30_000;

export interface HookedFrame {
  frameId: number;
  call: <Name extends keyof HookCalls>(
    name: Name,
    params: Parameters<HookCalls[Name]>[0],
  ) => Promise<ReturnType<HookCalls[Name]>>;
  close: () => void;
}

type Owner = Pick<Policy, 'session' | 'isPrivate'>;

/** Tabs that are being opened. Their first request can come before their id. */
let openings: Promise<unknown>[] = [];

const firefoxTabs = (): FirefoxTabDriver[] =>
  openTabs().flatMap(({ driver }) => (driver instanceof FirefoxTabDriver ? driver : []));

function hookedTab(id: number): FirefoxTabDriver | undefined {
  const driver = knownTab(id)?.driver;
  return driver instanceof FirefoxTabDriver && driver.owner ? driver : undefined;
}

async function onceOpened(id: number): Promise<FirefoxTabDriver | undefined> {
  if (!hookedTab(id)) await Promise.allSettled(openings);
  return hookedTab(id);
}

export class FirefoxTabDriver implements TabDriver {
  /** Set while the tab's pages get hooks. */
  owner: Owner | undefined;
  readonly frames = new Set<HookedFrame>();
  readonly waitingPages = new WaitingPages();
  /** For each frame that is waiting for a document, what ends the registration of its hooks. */
  readonly #arriving = new Map<number, () => void>();

  constructor(readonly tab: Tab) {}

  startJob(job: DrivenJob): JobDriver {
    return firefoxJobDriver(this, job);
  }

  keepResponseBodies(until: AbortSignal): void {
    keepResponseBodies(this.tab, until);
  }

  hear(event: TabEvent): void {
    if (!this.owner) return;
    // A blank frame and a page from the back-forward cache come with no request.
    if (event.kind === 'commit') void this.#inject({ frameIds: [event.frameId ?? 0] });
    else if (event.kind === 'opened') giveHooks(tabOf(event.openedTab), this.owner);
    else if (event.kind === 'shown') this.tab.dialog?.leaveToUser?.();
    else if (event.kind === 'closed') this.#unhook();
  }

  async release(isWorking: (session: number | undefined) => boolean): Promise<void> {
    if (this.owner && !isWorking(this.owner.session?.id)) this.#unhook();
  }

  /** Gives hooks to the tab's page and to each later one, until the session ends. */
  async hook(owner: Owner): Promise<void> {
    const isNew = !this.owner;
    giveHooks(this.tab, owner);
    if (isNew) await this.#inject({ allFrames: true });
  }

  #unhook(): void {
    this.owner = undefined;
    for (const frame of this.frames) frame.close();
    for (const end of this.#arriving.values()) end();
    this.waitingPages.releaseAll();
    listenIfNeeded();
  }

  async #inject(frames: { allFrames?: true; frameIds?: number[] }): Promise<void> {
    const target = { tabId: this.tab.id, ...frames };
    const injecting = browser.scripting.executeScript({ target, files: [HOOKS_SCRIPT], injectImmediately: true });
    await within(SIDE_ANSWER_MS, injecting.catch(ignoring('a page that takes no script has no dialogs to answer')));
  }

  beforeDocument(frameId: number, url: string): Promise<unknown> {
    const { ready, end } = registerHooksFor(new URL(url).hostname);
    this.#arriving.get(frameId)?.();
    this.#arriving.set(frameId, end);
    return ready;
  }

  /** How long a dialog that opens now may wait for the agent. Meanwhile the user would see only a frozen page. */
  async #agentsTime(): Promise<number | undefined> {
    const { id, work } = this.tab;
    if (this.owner?.isPrivate || !(await browser.tabs.get(id)).active) return undefined;
    return work.covers('call', Date.now(), IN_FRONT_MS) ? IN_FRONT_MS : 0;
  }

  connect(port: Runtime.Port): void {
    const { frameId = 0, url = '', origin = '' } = { origin: undefined, ...port.sender };
    const life = new AbortController();
    // Both ends are built from the same source, so the script's types hold.
    const call = ((name, params) => peer.call(name, params)) as HookedFrame['call'];
    const frame = { frameId, call, close: () => disconnect() };
    const page = { call, url: url.startsWith('http') ? url : origin, ended: life.signal };
    const reports = hearDialogs(this.tab, this.waitingPages, page, () => this.#agentsTime());
    const { peer, disconnect } = portPeer(port, pageChanged, reports as unknown as Routes);
    this.frames.add(frame);
    if (url.startsWith('http')) {
      this.#arriving.get(frameId)?.();
      this.#arriving.delete(frameId);
    }
    peer.closed.addEventListener('abort', () => {
      this.frames.delete(frame);
      life.abort();
    });
    void onceOpened(this.tab.id).then((hooked) => hooked ?? disconnect());
  }
}

function giveHooks({ driver }: Tab, { session, isPrivate }: Owner): void {
  if (driver instanceof FirefoxTabDriver) driver.owner = { session, isPrivate };
  listenIfNeeded();
}

async function beforeDocument({ tabId, frameId, url }: { tabId: number; frameId: number; url: string }) {
  await (await onceOpened(tabId))?.beforeDocument(frameId, url);
  return {};
}

async function holdWaitingPage({ tabId, url }: { tabId: number; url: string }): Promise<WebRequest.BlockingResponse> {
  await (await onceOpened(tabId))?.waitingPages.hold(url.slice(url.lastIndexOf('/') + 1));
  return { cancel: true };
}

/** Requests wait for these listeners, so they are there only while a tab has hooks. */
function listenIfNeeded(): void {
  const needed = openings.length > 0 || firefoxTabs().some(({ owner }) => owner);
  const { onBeforeRequest, onHeadersReceived } = browser.webRequest;
  if (needed === onBeforeRequest.hasListener(beforeDocument)) return;
  if (!needed) {
    for (const listener of [beforeDocument, holdWaitingPage]) onBeforeRequest.removeListener(listener);
    onHeadersReceived.removeListener(beforeDocument);
    return;
  }
  const urls = ['*://*/*'];
  // A page from a service worker has no headers event, and a slow server outlasts the first registration.
  for (const event of [onBeforeRequest, onHeadersReceived])
    event.addListener(beforeDocument, { urls, types: ['main_frame', 'sub_frame'] }, ['blocking']);
  onBeforeRequest.addListener(holdWaitingPage, { urls: [`*://*${WAIT_PATH}*`], types: ['xmlhttprequest'] }, [
    'blocking',
  ]);
}

export async function createHooked(create: () => Promise<Tab>, owner: Owner): Promise<Tab> {
  const opening = Promise.resolve()
    .then(create)
    .then((tab) => {
      giveHooks(tab, owner);
      return tab;
    });
  openings.push(opening);
  listenIfNeeded();
  return opening.finally(() => {
    openings = openings.filter((other) => other !== opening);
    listenIfNeeded();
  });
}

export function acceptHookPorts(): void {
  browser.runtime.onConnect.addListener((port) => {
    const { driver } = port.name === HOOKS_PORT ? tabOf(port.sender?.tab?.id ?? -1) : {};
    if (driver instanceof FirefoxTabDriver) driver.connect(port);
  });
}
