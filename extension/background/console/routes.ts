import { CONSOLE_LEVELS, type ConsoleEntry, consoleCalls } from '../../../protocol/calls/page-events.ts';
import type { Policy } from '../../../protocol/model/policy.ts';
import { isClosedTo, isOnSite } from '../../../protocol/model/sites.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { unlessAborted } from '../../../protocol/rpc/waiting.ts';
import type { LoggedEntry } from '../../messages/page-events/console-log.ts';
import { askEachDocument } from '../job/frame-tree.ts';
import { runInPage } from '../job/retry.ts';
import { infoOf } from '../tab-info.ts';
import { withoutSecrets } from './hide-secrets.ts';

const MAX_ENTRIES = 100;
const BLOCKED_SITE = '(a site in blockedHosts)';

/** The browser asks for it by itself, whatever the page says. */
const isFavicon = ({ source, url = '' }: LoggedEntry): boolean =>
  source === 'request' && URL.parse(url)?.pathname === '/favicon.ico';

/** A page's own request to a blocked site fails, which the agent may need to know. It is not told where that led. */
function withoutBlockedSites(entry: LoggedEntry, { blockedHosts }: Policy): LoggedEntry[] {
  const hide = (url: string): string => (isOnSite(url, blockedHosts) ? BLOCKED_SITE : url);
  if (entry.url && hide(entry.url) !== entry.url && entry.source !== 'request') return [];
  return [
    { ...entry, text: entry.text.replace(/\b(http|ws)s?:\/\/[^\s"'<>]+/g, hide), url: entry.url && hide(entry.url) },
  ];
}

function folded(entries: LoggedEntry[]): ConsoleEntry[] {
  const kept: ConsoleEntry[] = [];
  for (const { level, source, text, url, line } of entries) {
    const last = kept.at(-1);
    const isRepeat = last?.text === text && last.level === level && last.url === url && last.line === line;
    if (isRepeat) last.count = (last.count ?? 1) + 1;
    else kept.push({ level, source, text, url, line });
  }
  return kept;
}

export const consoleRoutes: Routes = routes(consoleCalls, {
  readConsole: ({ level, ...scope }, { signal }) =>
    runInPage(scope, signal, async (job) => {
      const { browserTab, policy, pageSignal } = job;
      const frameIds = (await job.frames()).flatMap(({ frameId, withheld }) => (withheld ? [] : frameId));
      const mayRead = (url: string): boolean => !isClosedTo(policy, url);
      const log = await unlessAborted(job.driver.readConsole({ level, frameIds, mayRead }), pageSignal);
      // Asked second, so that a value which was logged is known by now. It fails if the page has been replaced.
      const secrets = (await askEachDocument(job, (document) => document.call('sensitiveValues', null))).flat();
      await job.enforcePolicy();
      const wanted = log.entries
        .filter((entry) => CONSOLE_LEVELS.indexOf(entry.level) <= CONSOLE_LEVELS.indexOf(level) && !isFavicon(entry))
        .sort((a, b) => a.at - b.at)
        .flatMap((entry) => withoutBlockedSites(entry, policy));
      const entries = folded(withoutSecrets(wanted, secrets));
      return {
        entries: entries.slice(-MAX_ENTRIES),
        truncated: log.truncated || entries.length > MAX_ENTRIES,
        page: infoOf(browserTab),
        warnings: [...log.warnings, ...(await job.withheldFramesWarnings())],
      };
    }),
});
