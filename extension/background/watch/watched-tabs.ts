// The tabs that are being recorded: starts and ends a WatchedTab for each as the roster changes.

import { Mutex } from 'async-mutex';
import { recordingCalls } from '../../../protocol/calls/recording.ts';
import type { RecordedTab, WatchRules } from '../../../protocol/calls/watch.ts';
import { hasAllSites, isOnSite } from '../../../protocol/model/sites.ts';
import { caller } from '../../../protocol/rpc/contract.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { Watched } from '../../messages/ui-calls.ts';
import type { HostLink, LinkStatus } from '../link/host-link.ts';
import { getBrowserTab } from '../tab/browser-tab.ts';
import { Recording } from '../trail/recording.ts';
import { WatchedTab } from './watched-tab.ts';
import {
  type Entry,
  familyOf,
  loadRoster,
  newSession,
  type Roster,
  reconciled,
  saveRoster,
} from './watched-tabs-store.ts';
import { postInTab, refuseUnwatchable, withdraw } from './watcher-script.ts';

const NO_RULES: WatchRules = {
  enabled: false,
  markers: [],
  policy: { blockedHosts: [], hideSensitive: true, preferDebugger: false },
};
/** A stop does not wait longer for its last records. They are stored all the same. */
const ENDING_MS = 8000;

export class WatchedTabs {
  #roster: Roster = { entries: [], declined: [] };
  readonly #tabs = new Map<number, WatchedTab>();
  readonly #changes = new Mutex();

  constructor(private readonly host: HostLink) {
    void this.#changes.runExclusive(async () => {
      const roster = await loadRoster();
      this.#roster = roster;
      // Pages may have loaded while the background script was stopped.
      for (const entry of roster.entries) void postInTab(this.#open(entry).tab, this.rules.policy.blockedHosts);
    });
    void this.refresh();
    this.#keepHostInformed();
  }

  /** The host lists the sessions that are being recorded as live. Each new host is told again. */
  #keepHostInformed(): void {
    let told: { link: LinkStatus; sessions: string } | undefined;
    this.host.watchers.add(() => {
      const link = this.host.status;
      const sessions = [...new Set(this.#roster.entries.map(({ session }) => session))];
      if (link.state !== 'connected' || (told?.link === link && told.sessions === `${sessions}`)) return;
      told = { link, sessions: `${sessions}` };
      caller(recordingCalls, this.host).setRecordings({ sessions }).catch(ignoring('the next host is told'));
    });
  }

  get rules(): WatchRules {
    return this.#roster.rules ?? NO_RULES;
  }

  /** The tab, if it is recorded once the changes under way are made. */
  watchedTab(tab: number): Promise<WatchedTab | undefined> {
    return this.#changes.runExclusive(() => this.#tabs.get(tab));
  }

  async list(): Promise<Watched[]> {
    await this.#changes.waitForUnlock();
    const listed = this.#roster.entries.map(async ({ tab, group }) => {
      const { title = '', url = '' } = (await getBrowserTab(tab).catch(ignoring('the tab has closed'))) ?? {};
      const { leftOut = 0, fault } = this.#tabs.get(tab)?.recording ?? {};
      const blocked = isOnSite(url, this.rules.policy.blockedHosts);
      const outOfReach = !/^https?:/.test(url);
      return { tab, title: title || url, byGroup: group !== undefined, blocked, outOfReach, leftOut, fault };
    });
    return Promise.all(listed);
  }

  /** Looks again at the tabs and their groups. */
  refresh(): Promise<void> {
    return this.#change((roster) => roster);
  }

  async setRules(rules: WatchRules): Promise<void> {
    let freed = false;
    await this.#change((roster) => {
      freed = !hasAllSites(rules.policy.blockedHosts, this.rules.policy.blockedHosts);
      return { ...roster, rules };
    });
    if (freed) await Promise.all([...this.#tabs.keys()].map((tab) => postInTab(tab, rules.policy.blockedHosts)));
  }

  async start(tab: number): Promise<RecordedTab[]> {
    await refuseUnwatchable(await getBrowserTab(tab), this.rules.policy.blockedHosts);
    await this.#change((roster) => {
      if (!roster.rules)
        throw new TabshotError('INVALID_CONFIG', 'Nothing can be recorded here. Run `tabshot doctor`.');
      if (!roster.rules.enabled) {
        throw new TabshotError(
          'BLOCKED_BY_USER',
          'The trail is off. Run `tabshot config set audit.enabled true` first.',
        );
      }
      return this.#with({ tab, session: newSession() });
    });
    return this.#summary([this.#tabs.get(tab)]);
  }

  async stop(tab: number | undefined): Promise<RecordedTab[]> {
    if (tab !== undefined) await getBrowserTab(tab);
    let stopped: (WatchedTab | undefined)[] = [];
    await this.#change(({ rules, entries, declined }) => {
      const ended = (tab === undefined ? entries : familyOf(entries, tab)).map((one) => one.tab);
      stopped = ended.map((id) => this.#tabs.get(id));
      return { rules, entries: entries.filter((one) => !ended.includes(one.tab)), declined: [...declined, ...ended] };
    });
    return this.#summary(stopped);
  }

  /** Records `tab` too, if `opener` is recorded. */
  follow(opener: number, tab: number): Promise<void> {
    return this.#change((roster) => {
      const from = roster.entries.find((one) => one.tab === opener);
      return from ? this.#with({ tab, opener, session: from.session, group: from.group }) : roster;
    });
  }

  /** A tab that is closing is still listed for a moment. */
  forget(tab: number): Promise<void> {
    return this.#change((roster) => ({
      ...roster,
      entries: roster.entries.filter((one) => one.tab !== tab),
      declined: [...roster.declined, tab],
    }));
  }

  /** Chrome gives a tab a new id when it unloads it. */
  rename(old: number, tab: number): Promise<void> {
    return this.#change((roster) => ({
      ...roster,
      entries: roster.entries.map((one) => (one.tab === old ? { ...one, tab } : one)),
    }));
  }

  announce(): void {
    for (const watcher of this.host.watchers) watcher();
  }

  #with(entry: Entry): Roster {
    const { entries } = this.#roster;
    return this.#tabs.has(entry.tab) ? this.#roster : { ...this.#roster, entries: [...entries, entry] };
  }

  #summary(tabs: (WatchedTab | undefined)[]): RecordedTab[] {
    return tabs.flatMap((watched) =>
      watched ? { tab: watched.tab, session: watched.recording.session.id, leftOut: watched.recording.leftOut } : [],
    );
  }

  #open({ tab, session }: Entry): WatchedTab {
    const shared = [...this.#tabs.values()].find(({ recording }) => recording.session.id === session)?.recording;
    const watched = new WatchedTab(
      tab,
      shared ?? new Recording({ id: session, agent: '', source: 'watched' }, this.host, () => this.announce()),
      () => this.rules.policy,
    );
    this.#tabs.set(tab, watched);
    return watched;
  }

  async #begin(entry: Entry): Promise<void> {
    const watched = this.#open(entry);
    const { url = '', status } = (await getBrowserTab(entry.tab).catch(ignoring('the tab has closed'))) ?? {};
    // A tab that was just opened tells of its first page when that comes.
    if (entry.opener === undefined) watched.arrive(url, Date.now(), status === 'loading' ? undefined : 0);
    await postInTab(entry.tab, this.rules.policy.blockedHosts);
    await watched.prepare();
  }

  async #end(watched: WatchedTab): Promise<void> {
    this.#tabs.delete(watched.tab);
    await Promise.all([withdraw(watched.tab), within(ENDING_MS, watched.end())]);
  }

  /** Changes are made in order. Only the caller waits for the pages to follow, as one of them may be stuck. */
  async #change(edit: (roster: Roster) => Roster): Promise<void> {
    const made = this.#changes.runExclusive(async () => {
      const next = await reconciled(edit(this.#roster));
      if (JSON.stringify(next) === JSON.stringify(this.#roster)) return [];
      this.#roster = next;
      await saveRoster(next);
      const ending = [...this.#tabs.values()]
        .filter(
          (watched) =>
            !next.entries.some((one) => one.tab === watched.tab && one.session === watched.recording.session.id),
        )
        .map((watched) => this.#end(watched));
      const beginning = next.entries.filter(({ tab }) => !this.#tabs.has(tab)).map((entry) => this.#begin(entry));
      this.announce();
      return [...ending, ...beginning];
    });
    await Promise.all(await made);
  }
}
