// Which tabs are recorded. It is kept for as long as the browser runs, so it outlives the background script.
import browser from 'webextension-polyfill';
import * as z from 'zod';
import { watchRulesSchema } from '../../../protocol/calls/watch.ts';
import { queryTabs } from '../tab/browser-tab.ts';

const entry = z.object({
  tab: z.int(),
  session: z.int(),
  /** The recorded tab that opened this one. */
  opener: z.int().optional(),
  /** The group whose marker the recording lasts for. */
  group: z.int().optional(),
  /** The tab has been in that group, so leaving it ends the tab's part. */
  member: z.boolean().optional(),
});
export type Entry = z.infer<typeof entry>;

const rosterSchema = z.object({
  /** Absent until a host sends them, which a private browser's never does. */
  rules: watchRulesSchema.optional(),
  entries: z.array(entry),
  /** Tabs of marked groups that the user stopped. */
  declined: z.array(z.int()),
});
export type Roster = z.infer<typeof rosterSchema>;

export async function loadRoster(): Promise<Roster> {
  const { roster } = await browser.storage.session.get('roster');
  return rosterSchema.safeParse(roster).data ?? { entries: [], declined: [] };
}

export const saveRoster = (roster: Roster): Promise<void> => browser.storage.session.set({ roster });

export const newSession = (): number => 1e11 + Math.floor(Math.random() * 9e11);

/** An emoji may come with or without the selector that asks for its coloured form. */
const plain = (text: string): string => text.replaceAll('\ufe0f', '');

async function markedGroups(markers: string[]): Promise<number[]> {
  const groups = markers.length ? await chrome.tabGroups.query({}) : [];
  return groups
    .filter(({ title = '' }) => markers.some((one) => plain(title).includes(plain(one))))
    .map(({ id }) => id);
}

/** The roster as the rules, the open tabs and their groups make it now. */
export async function reconciled({ rules, entries, declined }: Roster): Promise<Roster> {
  if (!rules?.enabled || entries.length + rules.markers.length === 0) return { rules, entries: [], declined: [] };
  const [tabs, marked] = await Promise.all([queryTabs({}), markedGroups(rules.markers)]);
  const groupOf = new Map(tabs.map(({ id, groupId = -1 }) => [id, groupId]));
  const kept = entries.flatMap((one) => {
    if (!groupOf.has(one.tab)) return [];
    if (one.group === undefined) return [one];
    const member = groupOf.get(one.tab) === one.group;
    return marked.includes(one.group) && (member || !one.member) ? [{ ...one, member }] : [];
  });
  const wanted = [...groupOf].filter(([, group]) => marked.includes(group));
  for (const [tab, group] of wanted) {
    if (declined.includes(tab) || kept.some((one) => one.tab === tab)) continue;
    kept.push({ tab, group, member: true, session: kept.find((one) => one.group === group)?.session ?? newSession() });
  }
  return { rules, entries: kept, declined: declined.filter((tab) => wanted.some(([id]) => id === tab)) };
}

/** A tab's entry, and those of the tabs that were opened from it. */
export function familyOf(entries: Entry[], tab: number): Entry[] {
  const family = new Set([tab]);
  // An opener is listed before what it opened.
  for (const one of entries) if (one.opener !== undefined && family.has(one.opener)) family.add(one.tab);
  return entries.filter((one) => family.has(one.tab));
}
