import { TARGET_WAIT_MS } from '../../../protocol/calls/act.ts';
import { CONSOLE_LEVELS, type ConsoleEntry, consoleCalls } from '../../../protocol/calls/page-events.ts';
import type { Policy } from '../../../protocol/model/policy.ts';
import { isClosedTo, isOnSite } from '../../../protocol/model/sites.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { unlessAborted } from '../../../protocol/rpc/waiting.ts';
import type { LoggedEntry } from '../../messages/page-events/console-log.ts';
import { driver } from '../current-driver.ts';
import { retryUntilDeadline } from '../settle/retry.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { infoOf } from '../tabs/tabs.ts';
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

async function secretsIn(connection: TabConnection): Promise<string[]> {
  const asking = (await connection.allLinks()).map((link) => {
    const values = link.call('sensitiveValues', null);
    return link.frameId === 0 ? values : values.catch(ignoring('a frame that has gone or is stuck gives no entries'));
  });
  return (await Promise.all(asking)).flatMap((values) => values ?? []);
}

export const consoleRoutes: Routes = routes(consoleCalls, {
  readConsole: ({ level, ...scope }, { signal }) =>
    retryUntilDeadline(scope, { ms: TARGET_WAIT_MS, signal }, async (connection) => {
      const { tab, policy, untilDialog } = connection;
      const frameIds = (await connection.frames()).flatMap(({ frameId, withheld }) => (withheld ? [] : frameId));
      const mayRead = (url: string): boolean => !isClosedTo(policy, url);
      const log = await unlessAborted(driver.readConsole({ tab, level, frameIds, mayRead }), untilDialog);
      // Asked second, so that a value which was logged is known by now. It fails if the page has been replaced.
      const secrets = await secretsIn(connection);
      await connection.enforcePolicy();
      const wanted = log.entries
        .filter((entry) => CONSOLE_LEVELS.indexOf(entry.level) <= CONSOLE_LEVELS.indexOf(level) && !isFavicon(entry))
        .sort((a, b) => a.at - b.at)
        .flatMap((entry) => withoutBlockedSites(entry, policy));
      const entries = folded(withoutSecrets(wanted, secrets));
      return {
        entries: entries.slice(-MAX_ENTRIES),
        truncated: log.truncated || entries.length > MAX_ENTRIES,
        page: infoOf(tab),
        warnings: [...log.warnings, ...(await connection.withheldFramesWarnings())],
      };
    }),
});
