// The user's rules as they bind one call. No other part of the host decides by these settings.
//
// Permission is about what an agent sees and does, and not about what a page loads. The gate checks each address and
// tab that a call names. The extension knows where a link or a form leads and whose a frame is, and stops the call with
// `NeedsSite` before it has done anything. Either way the user is asked here.
import type { PageName } from '../../protocol/calls/act.ts';
import type { TabInfo } from '../../protocol/calls/tabs.ts';
import type { WatchRules } from '../../protocol/calls/watch.ts';
import type { Policy } from '../../protocol/model/policy.ts';
import { hostOf, isOnSite, limitsSites, refusePage, refuseSites, unapprovedHost } from '../../protocol/model/sites.ts';
import { redactPage, redactUnusedTab } from '../../protocol/redact/redactor.ts';
import { timed } from '../../protocol/rpc/debug-log.ts';
import { hasCode, NeedsSite, TabshotError } from '../../protocol/rpc/errors.ts';
import { withDeadline } from '../../protocol/rpc/waiting.ts';
import { type Config, readConfig } from '../home/config.ts';
import { isPaused, pausedError } from '../home/pause.ts';
import type { TabTool } from '../tools/tool.ts';
import type { Browser } from './browser.ts';
import { type Controlled, siteRulesOf } from './control.ts';
import type { Recorder } from './recorder/recorder.ts';
import type { SiteQuestions } from './site-questions.ts';

/** Who calls. The popup is the user at the browser itself, whom the pause and the site lists do not bind. */
export type Caller = 'mcp' | 'library' | 'cli' | 'popup';

/** How long one call waits for the user. MCP clients give up after a minute. */
const ANSWER_MS = 45_000;

/** A call can need a yes for its tab, then for a frame, then for a link in that. */
const MAX_TRIES = 4;

const movedWhileAsked = (): TabshotError =>
  new TabshotError('PAGE_CHANGED', 'The tab went to another page while the user was asked. Look again.');

const isRecording = (config: Config): boolean => config.audit.enabled;

/** What the extension records in tabs that something else drives. */
export function watchRulesOf(config: Config): WatchRules {
  const { audit, blockedHosts, foregroundCapture } = config;
  const policy = { blockedHosts, hideSensitive: true, preferDebugger: foregroundCapture === 'debugger' };
  return { enabled: isRecording(config), markers: audit.watchTabGroups, policy };
}

const waysToAllow = (host: string, { allowedHosts }: Config): string =>
  `They can allow it in the window that tabshot's toolbar button leads to in their browser, or by running \`tabshot config set allowedHosts ${[...allowedHosts, host].join(',')}\` (\`tabshot config set siteAccess all\` allows every site).`;

const waysToAllowScripts = (host: string, { scriptHosts }: Config): string =>
  `They can allow them in the window that tabshot's toolbar button leads to in their browser, or by running \`tabshot config set scriptHosts ${[...scriptHosts, host].join(',')}\`.`;

export class CallPolicy {
  /** Absent when the call is not to be recorded. */
  readonly recorder: Recorder | undefined;
  readonly #answerBy = Date.now() + ANSWER_MS;

  /** `drives` says that the call acts in the tab that it names, whose requests are the agent's from then on. */
  constructor(
    private readonly browser: Browser,
    private readonly session: { caller: Caller; recorder?: Recorder; controlled?: Controlled },
    private config: Config,
    private readonly drives = false,
  ) {
    this.recorder = isRecording(config) ? session.recorder : undefined;
  }

  /** The part that travels to the extension with each call. The user's answers change it. */
  get forExtension(): Policy {
    const { caller, controlled } = this.session;
    return {
      ...(caller === 'popup' ? { blockedHosts: [] } : siteRulesOf(controlled ?? {}, this.config)),
      session: controlled && { id: controlled.id, drives: this.drives, keepsRequests: caller !== 'cli' },
      blackout: this.browser.secrets.blackout && true,
      byPerson: caller === 'popup' || undefined,
      hideSensitive: caller !== 'popup' && caller !== 'cli',
      isPrivate: this.browser.isPrivate,
      // A private browser shows no bar, so there the debugger costs nothing.
      preferDebugger: this.browser.isPrivate || this.config.foregroundCapture === 'debugger',
    };
  }

  isBlocked(url: string): boolean {
    return isOnSite(url, this.forExtension.blockedHosts);
  }

  /** For the answer about a page that the tab came to by itself, of which the caller gets only the origin. */
  unseenWarnings(url: string): string[] {
    const host = unapprovedHost(url, this.forExtension);
    return host
      ? [`The user has not allowed ${host}, so its page is unseen. A call that uses that page asks them.`]
      : [];
  }

  /** A page's title and address as the caller may see them: of a site that needs the user's yes, only the origin. */
  describe(page: PageName & Pick<TabInfo, 'writtenBy'>, { isUsed = true } = {}): PageName {
    const shown = isUsed ? redactPage(page, this.session.recorder?.sensitiveFieldNames) : redactUnusedTab(page);
    const site = page.writtenBy ?? page.url;
    const { allowedHosts } = this.forExtension;
    if (unapprovedHost(site, { allowedHosts })) return { title: '', url: URL.parse(site)?.origin ?? '' };
    // A local file or a page of the browser's own is on no site that the user could allow.
    return allowedHosts && !hostOf(site) ? { ...shown, title: '' } : shown;
  }

  /** Refuses what was read of a page that moved to another site during the call. */
  refuseRead({ url }: PageName): void {
    refusePage(url, this.forExtension);
  }

  /** Resolves once the caller may use the address, asking the user if need be. */
  async admitUrl(url: string, signal: AbortSignal): Promise<void> {
    const questions = this.session.controlled?.questions;
    for (;;) {
      refuseSites([url], this.forExtension.blockedHosts);
      const host = unapprovedHost(url, this.forExtension);
      if (!host || !questions) return;
      await this.#ask(questions, { host, what: host, ways: waysToAllow(host, this.config) }, signal);
    }
  }

  /** The same for running scripts there. Gives the host that the user's yes is for, if one was needed. */
  async admitScripts(url: string, signal: AbortSignal): Promise<string | undefined> {
    const questions = this.session.controlled?.scriptQuestions;
    // A page that is on no host takes no script at all.
    const host = hostOf(url) ?? '';
    for (;;) {
      await this.admitUrl(url, signal);
      if (!questions) return undefined;
      if (!host || [...this.config.scriptHosts, ...questions.approved].includes(host)) return host;
      await this.#ask(
        questions,
        { host, what: `scripts on ${host}`, ways: waysToAllowScripts(host, this.config) },
        signal,
      );
    }
  }

  /** Resolves when the user has said yes, or has changed the rules in another way. */
  async #ask(
    questions: SiteQuestions,
    { host, what, ways }: { host: string; what: string; ways: string },
    signal: AbortSignal,
  ): Promise<void> {
    const { controlled } = this.session;
    const late = (): TabshotError =>
      new TabshotError(
        'APPROVAL_PENDING',
        `The user has been asked to allow ${what}, and has not answered. Tell them, then call again. ${ways}`,
      );
    const limit = { ms: this.#answerBy - Date.now(), late, signal };
    const answer = await timed(
      "waited for the user's answer",
      withDeadline(limit, (waiting) => questions.ask(host, waiting)),
    );
    this.config = await readConfig();
    if (isPaused()) throw pausedError();
    signal.throwIfAborted();
    if (controlled) this.browser.control.enter(controlled, this.config);
    if (answer === 'not-now') {
      throw new TabshotError(
        'BLOCKED_BY_USER',
        `The user has not allowed ${what} for now. Do not try again unless they tell you to. ${ways}`,
      );
    }
  }

  /** Runs a tool's work in a tab, once the caller may use the tab and whatever the work turns out to need. */
  async inTab<T>(tab: number, tool: TabTool, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    let admitted = this.#isTriedFirst(tab, tool) ? undefined : await this.#admitTab(tab, tool, signal);
    for (let tries = 1; ; tries++) {
      try {
        return await work();
      } catch (error) {
        const mayAsk = error instanceof NeedsSite || (tool.readOnly && hasCode(error, 'APPROVAL_PENDING'));
        if (!mayAsk || tries === MAX_TRIES) throw error;
        admitted ??= await this.#admitTab(tab, tool, signal);
        if (error instanceof NeedsSite) await this.admitUrl(error.origin, signal);
        const now = await this.#admitTab(tab, tool, signal);
        if (!tool.readOnly && now !== admitted) throw movedWhileAsked();
      }
    }
  }

  /** The extension refuses a page that needs asking before it does anything, so most calls save the round trip. */
  #isTriedFirst(tab: number, tool: TabTool): boolean {
    if (tool.reach !== 'page') return false;
    if (tool.readOnly) return this.forExtension.blockedHosts.length === 0;
    // A session's first action in a tab has the popup name that tab, so it must be admitted by then.
    return tool.isOneAction === true && this.session.controlled?.tabs.has(tab) === true;
  }

  /** Checks a tab by its own address, and gives that. The extension checks its frames whenever it uses them. */
  async #admitTab(tab: number, { reach, readOnly }: TabTool, signal: AbortSignal): Promise<string | undefined> {
    if (!limitsSites(this.forExtension)) return undefined;
    const { url, writtenBy, drivenBy } = await this.browser.extension.getTab({ tab }, { signal });
    // A session can always leave or close a tab that it drives, wherever the tab has come to.
    const isOwn = drivenBy !== undefined && drivenBy === this.session.controlled?.id;
    if (isOwn && reach !== 'page') return url;
    const asks = unapprovedHost(writtenBy ?? url, this.forExtension) !== undefined;
    await this.admitUrl(writtenBy ?? url, signal);
    if (!asks || readOnly || reach !== 'page') return url;
    // The user's yes was for an action on this site, and can take long.
    const now = await this.browser.extension.getTab({ tab }, { signal });
    if (hostOf(now.url) !== hostOf(url)) throw movedWhileAsked();
    return now.url;
  }
}
