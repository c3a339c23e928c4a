// The one map from a tab's id to its Tab, and which sessions are at work in them. browser-events.ts feeds it.
import type { TabDriver } from './driver.ts';
import { hearRequestsOf } from './request-events.ts';
import { Tab, type TabEvent } from './tab.ts';

/** Events of a tab can come after it has closed, and so can the id of a new tab that the browser closed at once. */
const CLOSED_TAB_MS = 10_000;

const tabs = new Map<number, Tab>();
const listeners = new Set<(tab: Tab, event: TabEvent) => void>();
let workingSessions: number[] = [];
let work = { isUnderWay: false, onChange: (_isUnderWay: boolean): void => {} };
let driveTab: (tab: Tab) => TabDriver;

/** Call it first as the background script starts. */
export function driveTabsWith(driver: { driveTab: typeof driveTab }): void {
  driveTab = driver.driveTab;
}

function announce(tab: Tab, event: TabEvent): void {
  if (event.kind === 'closed') setTimeout(() => tabs.delete(tab.id), CLOSED_TAB_MS);
  for (const listener of listeners) listener(tab, event);
}

const isWorking = (session: number | undefined): boolean => workingSessions.some((id) => id === session);

function noteUse(): void {
  const isUnderWay = workingSessions.length > 0 || openTabs().some(({ isInUse }) => isInUse);
  if (isUnderWay !== work.isUnderWay) work.onChange(isUnderWay);
  work.isUnderWay = isUnderWay;
}

/** Tells `onChange` when the first session or job begins, and when the last has ended. */
export function onWorkChange(onChange: typeof work.onChange): void {
  work = { ...work, onChange };
}

/** `id` must be one that the browser has given. */
export function tabOf(id: number): Tab {
  const tab = tabs.get(id) ?? new Tab(id, { driveTab, hearRequests: hearRequestsOf, isWorking, announce, noteUse });
  tabs.set(id, tab);
  return tab;
}

export const knownTab = (id: number | undefined): Tab | undefined => (id === undefined ? undefined : tabs.get(id));

/** Also those that have just closed. */
export const allTabs = (): Tab[] => [...tabs.values()];

export const openTabs = (): Tab[] => allTabs().filter(({ closed }) => !closed.aborted);

/** Hears the events of every tab, for good or `until` a signal aborts. */
export function onTabEvent(listener: (tab: Tab, event: TabEvent) => void, until?: AbortSignal): void {
  if (until?.aborted) return;
  listeners.add(listener);
  until?.addEventListener('abort', () => listeners.delete(listener));
}

/** The tabs of any other session are let go, with nothing of tabshot left in their pages. */
export function setWorkingSessions(sessions: number[]): void {
  workingSessions = sessions;
  noteUse();
  for (const tab of openTabs()) void tab.release();
}
