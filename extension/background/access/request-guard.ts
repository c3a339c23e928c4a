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
import type { Policy } from '../../../protocol/model/policy.ts';
import { hostOf } from '../../../protocol/model/sites.ts';
import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import { driver } from '../current-driver.ts';
import { isStopped, NO_RULES, type RequestRules } from '../driver/request-rules.ts';
import { type DocumentRequest, type NavigationEvent, onLoadEvent, onNavigation } from '../navigation/navigation.ts';
import { stops } from '../navigation/stops.ts';
import { type DrivenTab, drivenTabs } from '../tabs/driven-tabs.ts';
import { shownFrames } from '../tabs/frames.ts';
import { blockedSenders, RECENT_MS } from './blocking-rules.ts';
import { groupTab } from './tab-groups.ts';
import { listenForUser, onUserInput } from './user-input.ts';

/** How long the browser may take to say which tab has opened a new one. */
const OPENER_MS = 1000;

let control: Pick<ControlState, 'sessions' | 'blockedHosts'> = { sessions: [], blockedHosts: [] };
let isOpening = false;
/** New tabs that may yet turn out to be a session's. */
const undecided = new Set<number>();
/** Undefined at first, as the rules of an earlier service worker may be in force. */
let inForce: RequestRules | undefined;
const applying = new Mutex();
const openings = new Mutex();

const sessionOf = (id: number | undefined): WorkingSession | undefined => control.sessions.find((one) => one.id === id);

/** Brings the browser's rules up to date with the records. */
function apply(): Promise<void> {
  return applying.runExclusive(async () => {
    const { blockedHosts } = control;
    const needsRules = blockedHosts.length > 0 && (isOpening || drivenTabs.size > 0);
    const open = needsRules ? await browser.tabs.query({}) : undefined;
    // Nothing is awaited while the rules are made, or a tab that is taken meanwhile would be in none of them.
    const known = open?.flatMap(({ id }) => (id === undefined || undecided.has(id) ? [] : id));
    const rules = known ? { blockedHosts, senders: blockedSenders(known, isOpening) } : NO_RULES;
    if (JSON.stringify(rules) === JSON.stringify(inForce)) return;
    await driver.stopRequests(rules);
    inForce = rules;
  });
}

const applySoon = (): void => void apply().catch(ignoring('the next call applies the rules again, and fails with it'));

function take(tab: number, session: number, urls: string[], hasPage: boolean): DrivenTab {
  const hosts = new Set(urls.flatMap((url) => hostOf(url) ?? []));
  const entry = { session, hosts, hasPage, calls: 0, lastCallAt: Date.now() };
  drivenTabs.set(tab, entry);
  undecided.delete(tab);
  return entry;
}

function release(tab: number): void {
  stops.delete(tab);
  if (drivenTabs.delete(tab)) applySoon();
}

/** Lets a navigation of the user's own go on after all. */
async function sendOn(tab: number): Promise<void> {
  await apply();
  const stop = stops.get(tab);
  if (!stop || drivenTabs.has(tab) || undecided.has(tab)) return;
  stops.delete(tab);
  if (!stop.isPost) await browser.tabs.update(tab, { url: stop.url });
}

function decideForUser(tab: number): void {
  if (undecided.delete(tab)) sendOn(tab).catch(ignoring('the tab has closed'));
}

async function hearPageRequest({ id, tab, url, isPost, initiator }: DocumentRequest): Promise<void> {
  const stopped = isStopped(inForce ?? NO_RULES, { tab, url, isPage: true, initiator });
  if (stopped) stops.set(tab, { url, isPost, at: Date.now() });
  else stops.delete(tab);
  const entry = drivenTabs.get(tab);
  if (entry) {
    const isRedirect = entry.request === id;
    entry.request = id;
    // Only the browser's own controls, such as the address bar, start a navigation that has no initiator.
    const mayBeUsers = !initiator && !isRedirect && entry.hasPage && entry.calls === 0;
    if (!mayBeUsers || !(await browser.tabs.get(tab)).active) return;
    drivenTabs.delete(tab);
  } else if (!isOpening && !hostOf(initiator ?? '') && initiator !== 'null') decideForUser(tab);
  if (entry || stopped) await sendOn(tab);
}

function followNavigation({ kind, tab, frameId, url, openedTab }: NavigationEvent): void {
  const entry = drivenTabs.get(tab);
  if (!entry && openedTab !== undefined) decideForUser(openedTab);
  if (!entry) return;
  if (openedTab !== undefined) {
    take(openedTab, entry.session, [url], false);
    void groupTab(openedTab, sessionOf(entry.session));
  } else if (kind === 'commit') {
    const host = hostOf(url);
    entry.hasPage ||= frameId === 0;
    if (host && frameId === 0) entry.hosts.clear();
    if (host) entry.hosts.add(host);
    listenForUser(tab, frameId);
  } else return;
  applySoon();
}

/** Call it as the background script starts. */
export function startRequestGuard(): void {
  onNavigation(followNavigation);
  onLoadEvent((event) => {
    if (event.kind === 'request' && event.frameId === 0 && event.tab !== browser.tabs.TAB_ID_NONE)
      hearPageRequest(event).catch(ignoring('the tab has closed'));
  });
  onUserInput((tab, at) => {
    const entry = drivenTabs.get(tab);
    if (entry?.calls !== 0 || at <= entry.lastCallAt) return;
    drivenTabs.delete(tab);
    // The navigation that the input has started can be stopped before the page's word of the input is here.
    if ((stops.get(tab)?.at ?? 0) < at) stops.delete(tab);
    sendOn(tab).catch(ignoring('the tab has closed'));
  });
  browser.tabs.onCreated.addListener(({ id, openerTabId = -1 }) => {
    if (id === undefined || drivenTabs.has(id) || (drivenTabs.size === 0 && !isOpening)) return;
    undecided.add(id);
    setTimeout(async () => {
      // It may be the tab that a session is still opening.
      await openings.waitForUnlock();
      // A busy Firefox can fail to say that a driven page opened it.
      if (undecided.has(id) && drivenTabs.has(openerTabId)) stops.delete(id);
      decideForUser(id);
    }, OPENER_MS);
  });
  browser.tabs.onRemoved.addListener(release);
  applySoon();
}

/** Takes in the blocked sites, and the sessions that are at work. The tabs of any other session are the user's again. */
export function guardSessions(state: typeof control): void {
  control = state;
  for (const [tab, { session }] of drivenTabs) if (!sessionOf(session)) release(tab);
  applySoon();
}

async function during<T>(entry: DrivenTab, work: () => T | Promise<T>): Promise<T> {
  entry.calls++;
  try {
    await timed('applied the site rules', apply());
    return await work();
  } finally {
    entry.calls--;
    entry.lastCallAt = Date.now();
    setTimeout(applySoon, RECENT_MS + 100);
  }
}

/** Runs a call in a tab. If it is one that drives the tab, the rules are in force first. */
export async function driving<T>(tab: number, policy: Policy, work: () => T | Promise<T>): Promise<T> {
  const id = policy.session?.drives ? policy.session.id : undefined;
  const known = drivenTabs.get(tab);
  if (id === undefined) return work();
  if (known?.session === id) return during(known, work);
  const frames = await shownFrames(tab).catch(ignoring('the call finds no such tab'));
  if (!frames?.length || !sessionOf(id)) return work();
  for (const { frameId } of frames) listenForUser(tab, frameId);
  const urls = frames.map(({ url }) => url);
  return during(take(tab, id, urls, true), work);
}

/** Opens a tab with `create`, which gives its id, so that the rules bind its very first request. */
export function createDriven(url: string, policy: Policy, create: () => Promise<number>): Promise<number> {
  return openings.runExclusive(async () => {
    const session = sessionOf(policy.session?.id);
    if (!session) return create();
    isOpening = true;
    try {
      await timed('applied the site rules', apply());
      const tab = await create();
      if (sessionOf(session.id)) take(tab, session.id, [url], false);
      void groupTab(tab, session);
      return tab;
    } finally {
      isOpening = false;
      applySoon();
      setTimeout(applySoon, RECENT_MS + 100);
    }
  });
}
