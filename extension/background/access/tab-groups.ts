import { Mutex } from 'async-mutex';
import browser from 'webextension-polyfill';
import type { WorkingSession } from '../../../protocol/calls/control.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';

const MAX_TITLE = 40;
const grouping = new Mutex();
/** The groups that tabshot has made. One of the user's own is never joined, whatever its title. */
const made = new Set<number>();

async function join(tab: number, title: string): Promise<void> {
  const { windowId } = await browser.tabs.get(tab);
  const groups = await chrome.tabGroups.query({ windowId });
  const groupId = groups.find((group) => made.has(group.id) && group.title === title)?.id;
  if (groupId !== undefined) return void (await chrome.tabs.group({ tabIds: [tab], groupId }));
  const fresh = await chrome.tabs.group({ tabIds: [tab], createProperties: { windowId } });
  made.add(fresh);
  await chrome.tabGroups.update(fresh, { title, color: 'blue' });
}

/** Puts a tab that an agent has opened into the group with the agent's name, in the tab's own window. */
export async function groupTab(tab: number, session: WorkingSession | undefined): Promise<void> {
  const title = session?.agent && [...session.agent].slice(0, MAX_TITLE).join('');
  if (!title) return;
  await grouping
    .runExclusive(() => join(tab, title))
    .catch(ignoring('a pop-up window has no groups, nor has every browser'));
}

export const untilGrouped = (): Promise<void> => grouping.waitForUnlock();
