// Knows which tabs the sessions drive, and keeps those from sending anything to a site in `blockedHosts`.
//
// A tab is driven from the moment that a session opens it or acts in it, and so is a tab that its page opens. Only
// looking does not drive a tab. It is the user's again when the session ends, when they click or type in any of its
// frames, or when they enter an address; the session's next action takes it back.
//
// The browser cannot always say in time whose a navigation is (blocking-rules.ts). One that was stopped and turns out
// to be the user's is sent on.

import { Mutex } from 'async-mutex';
import browser from 'webextension-polyfill';
import type { ControlState, WorkingSession } from '../../../protocol/calls/control.ts';
import { NO_CONTROL } from '../../../protocol/calls/control.ts';
import type { Policy } from '../../../protocol/model/policy.ts';
import { areSameSites, hostOf } from '../../../protocol/model/sites.ts';
import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { driver } from '../current-driver.ts';
import { USER_GESTURE_MS } from '../tab/agent-work.ts';
import { browserTabIfOpen } from '../tab/browser-tab.ts';
import { shownFrames } from '../tab/frames.ts';
import { type DocumentRequest, EVENT_LAG_MS } from '../tab/navigation.ts';
import { isStopped, NO_RULES, type RequestRules } from '../tab/request-rules.ts';
import type { Tab, TabEvent } from '../tab/tab.ts';
import { knownTab, onTabEvent, openTabs, tabOf } from '../tab/tabs.ts';
import { blockedSenders } from './blocking-rules.ts';
import { groupTab } from './tab-groups.ts';

/** `isCancelled` holds from a Cancel on Chrome's bar until the host has taken the pause over. */
let control: Pick<ControlState, 'sessions' | 'blockedHosts'> & { isCancelled?: boolean } = NO_CONTROL;
/** Undefined at first, as the rules of an earlier service worker may be in force. */
let inForce: RequestRules | undefined;
const applying = new Mutex();
/** Locked while a session is opening a tab. */
const opening = new Mutex();

const sessionOf = (id: number | undefined): WorkingSession | undefined => control.sessions.find((one) => one.id === id);
const isAnyTabDriven = (): boolean => opening.isLocked() || openTabs().some(({ driven }) => driven);

/** Brings the browser's rules up to date with the tabs. */
function apply(): Promise<void> {
  return applying.runExclusive(async () => {
    const { blockedHosts } = control;
    const open = blockedHosts.length > 0 && isAnyTabDriven() ? await browser.tabs.query({}) : undefined;
    // Nothing is awaited while the rules are made, or a tab that is taken meanwhile would be in none of them.
    const known = open?.flatMap(({ id }) => (id === undefined || knownTab(id)?.isUndecided ? [] : id));
    const rules = known ? { blockedHosts, senders: blockedSenders(openTabs(), known, opening.isLocked()) } : NO_RULES;
    const hasSameSites = inForce && areSameSites(inForce.blockedHosts, rules.blockedHosts);
    if (hasSameSites && JSON.stringify(rules.senders) === JSON.stringify(inForce?.senders)) return;
    await driver.stopRequests(rules);
    inForce = rules;
  });
}

const applySoon = (): void => void apply().catch(ignoring('the next call applies the rules again, and fails with it'));

/** Call the result when the call has ended. A page may open a tab on the strength of it for a while longer. */
function beginCall(tab: Tab): () => void {
  const end = tab.work.begin('call');
  return () => {
    end();
    setTimeout(applySoon, USER_GESTURE_MS + EVENT_LAG_MS);
  };
}

function take(tab: Tab, session: number, urls: string[], hasPage: boolean): void {
  tab.driven = { session, hosts: new Set(urls.flatMap((url) => hostOf(url) ?? [])), hasPage };
  tab.isUndecided = false;
  beginCall(tab)();
}

/** With its port, a document reports the user's input. A page's frames get theirs once the user can reach them. */
async function listenForUser(tab: Tab, frameId: number): Promise<void> {
  if (frameId && !(await browserTabIfOpen(tab.id))?.active) return;
  await tab.documents
    .connect(frameId)
    .catch(ignoring('a page that extensions cannot reach is left by its address bar'));
}

/** Makes a tab the user's, and lets a navigation that was stopped since `since` go on after all. */
async function giveToUser(tab: Tab, since = 0): Promise<void> {
  Object.assign(tab, { driven: undefined, isUndecided: false });
  void tab.release();
  await apply();
  const { blocked } = tab.navigation.latest;
  if (!blocked || tab.driven) return;
  tab.hear({ kind: 'unblocked' });
  if (!blocked.isPost && blocked.at >= since) await browser.tabs.update(tab.id, { url: blocked.url });
}

async function hearPageRequest(tab: Tab, { id, url, isPost, initiator }: DocumentRequest): Promise<void> {
  const { driven } = tab;
  const stopped = isStopped(inForce ?? NO_RULES, { tab: tab.id, url, isPage: true, initiator });
  if (stopped) tab.hear({ kind: 'blocked', url, isPost });
  if (driven) {
    const isRedirect = driven.request === id;
    driven.request = id;
    // Only the browser's own controls, such as the address bar, start a navigation that has no initiator.
    const mayBeUsers = !initiator && !isRedirect && driven.hasPage && !tab.work.covers('call');
    if (mayBeUsers && (await browser.tabs.get(tab.id)).active) await giveToUser(tab);
  } else if (tab.isUndecided ? !opening.isLocked() && !hostOf(initiator ?? '') && initiator !== 'null' : stopped)
    await giveToUser(tab);
}

async function decideNewTab(tab: Tab, openerTabId: number | undefined): Promise<void> {
  tab.isUndecided = true;
  await sleep(2 * EVENT_LAG_MS);
  // It may be the tab that a session is still opening.
  await opening.waitForUnlock();
  // A busy Firefox can fail to say that a driven page opened it, so what that tab has asked for is not sent on.
  if (tab.isUndecided) await giveToUser(tab, knownTab(openerTabId)?.driven ? Infinity : 0);
}

async function hear(tab: Tab, event: TabEvent): Promise<void> {
  const { driven } = tab;
  if (event.kind === 'request' && !event.frameId) await hearPageRequest(tab, event);
  else if (event.kind === 'created' && !driven && isAnyTabDriven())
    await decideNewTab(tab, event.browserTab.openerTabId);
  else if (event.kind === 'opened' && !driven && tabOf(event.openedTab).isUndecided)
    await giveToUser(tabOf(event.openedTab));
  else if (!driven) return;
  // The navigation that the input has started can be stopped before the page's word of the input is here.
  else if (event.kind === 'real-input' && !tab.work.covers('call', event.at) && !tab.work.covers('call'))
    await giveToUser(tab, event.at);
  else if (event.kind === 'opened') {
    take(tabOf(event.openedTab), driven.session, [event.url], false);
    if (tab.history.isKept) tabOf(event.openedTab).history.keepFor(driven.session, tab.history.page);
    void groupTab(event.openedTab, sessionOf(driven.session));
    await apply();
  } else if (event.kind === 'commit' && (event.frameId || event.url !== 'about:blank')) {
    const host = hostOf(event.url);
    driven.hasPage ||= !event.frameId;
    if (host && !event.frameId) driven.hosts.clear();
    if (host) driven.hosts.add(host);
    void listenForUser(tab, event.frameId ?? 0);
    await apply();
  } else if (event.kind === 'shown') {
    for (const { frameId } of await shownFrames(tab.id)) void listenForUser(tab, frameId);
  } else if (event.kind === 'closed') await apply();
}

/** Call it as the background script starts. */
export function startRequestGuard(): void {
  onTabEvent((tab, event) => void hear(tab, event).catch(ignoring('the tab has closed')));
  applySoon();
}

/** Takes in the blocked sites, and the sessions that are at work. The tabs of any other session are the user's again. */
export function guardSessions(state: typeof control): void {
  control = state;
  for (const tab of openTabs()) if (!sessionOf(tab.driven?.session)) tab.driven = undefined;
  applySoon();
}

export function refuseAfterCancel(): void {
  if (!control.isCancelled) return;
  throw new TabshotError(
    'BLOCKED_BY_USER',
    "The user pressed Cancel on Chrome's bar, which pauses agent access. Ask them to resume it.",
  );
}

/** If a job with this policy drives the tab, puts the rules in force for it. It lasts until `ended` aborts. */
export async function drive(tab: Tab, { session }: Policy, ended: AbortSignal): Promise<void> {
  if (!session?.drives) return;
  refuseAfterCancel();
  ended.addEventListener('abort', beginCall(tab));
  if (tab.driven?.session !== session.id) {
    const frames = await shownFrames(tab.id);
    if (!frames.length || !sessionOf(session.id)) return;
    const urls = frames.map(({ url }) => url);
    take(tab, session.id, urls, true);
    for (const { frameId } of frames) void listenForUser(tab, frameId);
  }
  await timed('applied the site rules', apply());
}

/** Opens a tab for `url` with `create`, so that the rules bind its very first request. */
export async function createDriven(url: string, policy: Policy, create: () => Promise<Tab>): Promise<Tab> {
  const session = sessionOf(policy.session?.id);
  if (!session) return create();
  const creating = opening.runExclusive(async () => {
    await timed('applied the site rules', apply());
    const tab = await create();
    if (sessionOf(session.id)) take(tab, session.id, [url], false);
    void groupTab(tab.id, session);
    return tab;
  });
  return creating.finally(applySoon);
}
