// The user's control over the sessions of one browser: who is at work, and what stops them. The pause and the site
// lists are files that any process may change, so this follows them and keeps the extension informed.
import { unwatchFile, watchFile } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { Mutex } from 'async-mutex';
import type { ControlState, ListedSite, WaitingPick } from '../../protocol/calls/control.ts';
import type { Extension } from '../../protocol/calls/extension.ts';
import type { SiteRules } from '../../protocol/model/policy.ts';
import { isOnSite, unapprovedHost } from '../../protocol/model/sites.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { failureOf, type TabshotError } from '../../protocol/rpc/errors.ts';
import { type Config, readConfig, updateSites } from '../home/config.ts';
import { log } from '../home/log.ts';
import { configPath } from '../home/paths.ts';
import { isPaused, pausedError, setPaused, unlessPaused } from '../home/pause.ts';
import { endedByUser } from '../link/client-calls.ts';
import { setLiveSessions } from '../trail/live-sessions.ts';
import type { SiteQuestions } from './site-questions.ts';

const POLL_MS = 500;

/** A client's connection, as the user's control sees it. */
export interface Controlled {
  id: number;
  /** Absent for a terminal command. */
  agent?: string;
  /** Present when the user is asked about sites: for an MCP session in their own browser. */
  questions?: SiteQuestions;
  scriptQuestions?: SiteQuestions;
  tabs: Set<number>;
  /** The calls that are under way. */
  calls: Set<AbortController>;
  ended?: TabshotError;
  /** Tells the client that the user has ended its session, as the client outlives this host. */
  tellEnded?: () => void;
  /** Gives the session's last actions their frames, or the reason that they have none. */
  completeRecords?: () => void;
}

type SiteLists = Pick<Config, 'siteAccess' | 'allowedHosts' | 'blockedHosts' | 'scriptHosts'>;

export function siteRulesOf({ questions }: Pick<Controlled, 'questions'>, lists: SiteLists): SiteRules {
  const asks = questions && lists.siteAccess === 'ask';
  return {
    blockedHosts: lists.blockedHosts,
    allowedHosts: asks ? [...lists.allowedHosts, ...questions.approved] : undefined,
  };
}

export class UserControl {
  readonly #working = new Set<Controlled>();
  readonly #reading = new Mutex();
  #lists: SiteLists = { siteAccess: 'ask', allowedHosts: [], blockedHosts: [], scriptHosts: [] };
  #picks: WaitingPick[] = [];
  #sent: ControlState | undefined;

  constructor(private readonly extension: Extension) {}

  /** Runs one call of a session, with a signal that aborts when the user pauses or ends the session. */
  async run<T>(session: Controlled, work: (stopped: AbortSignal) => Promise<T>): Promise<T> {
    if (session.ended) throw session.ended;
    const call = new AbortController();
    session.calls.add(call);
    try {
      return await unlessPaused((paused) => work(AbortSignal.any([paused, call.signal])));
    } finally {
      session.calls.delete(call);
    }
  }

  /** Lists a session as working, under the rules that its call has just read. */
  enter(session: Controlled, config: Config): void {
    if (!session.ended) this.#working.add(session);
    this.#lists = config;
    this.announce();
  }

  noteTab(session: Controlled, tab: number): void {
    if (session.tabs.has(tab)) return;
    session.tabs.add(tab);
    this.announce();
  }

  showPicks(picks: WaitingPick[]): void {
    this.#picks = picks;
    this.announce();
  }

  end(session: Controlled, cause: TabshotError): void {
    session.ended = cause;
    for (const call of session.calls) call.abort(cause);
    for (const questions of [session.questions, session.scriptQuestions]) questions?.withdraw(() => true);
    if (this.#working.delete(session)) this.announce();
  }

  /** Tells the extension of any change. Messages keep their order, so no call has to wait for this. */
  announce(): void {
    const { siteAccess, allowedHosts, blockedHosts, scriptHosts } = this.#lists;
    const paused = isPaused();
    const sessions = [...this.#working].map((session) => {
      if (paused) for (const call of session.calls) call.abort(pausedError());
      // The last action would otherwise still have its frame taken.
      if (paused) session.completeRecords?.();
      const sites = siteRulesOf(session, this.#lists);
      const isSettled = (url: string): boolean => isOnSite(url, blockedHosts) || !unapprovedHost(url, sites);
      session.questions?.withdraw((host) => paused || isSettled(`http://${host}`));
      session.scriptQuestions?.withdraw(
        (host) => paused || isOnSite(`http://${host}`, blockedHosts) || scriptHosts.includes(host),
      );
      return { id: session.id, agent: session.agent, tabs: [...session.tabs], allowedHosts: sites.allowedHosts };
    });
    void setLiveSessions(
      'agent',
      sessions.flatMap(({ id, agent }) => (agent ? id : [])),
    );
    const state: ControlState = {
      paused,
      asks: siteAccess === 'ask',
      allowedHosts,
      blockedHosts,
      scriptHosts,
      sessions,
      picks: this.#picks,
    };
    if (isDeepStrictEqual(state, this.#sent)) return;
    this.#sent = state;
    this.extension.setControl(state).catch(ignoring('the extension has gone, and the host goes with it'));
  }

  /** Follows the pause and the config until `stop` aborts. A broken config changes nothing. */
  follow(stop: AbortSignal, onConfig?: (config: Config) => Promise<void>): void {
    const refresh = (): void =>
      void this.#reading
        .runExclusive(async () => {
          const config = await readConfig();
          this.#lists = config;
          onConfig?.(config).catch(ignoring('the extension has gone, and the host goes with it'));
        })
        .catch((error) => log(`a change of the config was not followed: ${failureOf(error).code}`))
        .then(() => this.announce());
    // Polling also sees a file that is not there yet, is replaced, or is a link.
    const path = configPath();
    watchFile(path, { interval: POLL_MS, persistent: false }, refresh);
    const pausePoll = setInterval(() => isPaused() !== this.#sent?.paused && this.announce(), POLL_MS).unref();
    stop.addEventListener('abort', () => {
      unwatchFile(path, refresh);
      clearInterval(pausePoll);
    });
    refresh();
  }

  async setPaused(paused: boolean): Promise<void> {
    await setPaused(paused);
    this.announce();
  }

  endForUser(id: number): void {
    for (const session of this.#working) {
      if (session.id !== id) continue;
      session.tellEnded?.();
      this.end(session, endedByUser());
    }
  }

  async addSite({ list, site }: ListedSite): Promise<void> {
    this.#lists = await updateSites(list, (sites) => [...new Set([...sites, site])]);
    this.announce();
  }

  async removeSite({ list, site }: ListedSite): Promise<void> {
    this.#lists = await updateSites(list, (sites) => sites.filter((one) => one !== site));
    this.announce();
  }
}
