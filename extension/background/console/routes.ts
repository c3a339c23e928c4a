import { consoleCalls } from '../../../protocol/calls/page-events.ts';
import { CONSOLE_LEVELS, type ConsoleLevel } from '../../../protocol/model/console.ts';
import type { Policy } from '../../../protocol/model/policy.ts';
import { isClosedTo, isOnSite } from '../../../protocol/model/sites.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { unlessAborted } from '../../../protocol/rpc/waiting.ts';
import type { LoggedEntry } from '../../messages/page-events/console-log.ts';
import type { Job } from '../job/job.ts';
import { secretsOf } from '../job/page-secrets.ts';
import { runInPage } from '../job/retry.ts';
import { infoOf } from '../tab-info.ts';
import { BLOCKED_SITE, withoutSecrets } from './hide-secrets.ts';
import { type CountedEntry, withOriginalPlaces } from './map-stacks.ts';

const MAX_ENTRIES = 100;

/** The browser asks for it by itself, whatever the page says. */
const isFavicon = ({ source, url = '' }: LoggedEntry): boolean => source === 'request' && url.endsWith('/favicon.ico');

/** A page's own request to a blocked site fails, which the agent may need to know. It is not told where that led. */
function withoutBlockedSites(entry: LoggedEntry, { blockedHosts }: Policy): LoggedEntry[] {
  const hide = (url: string): string => (isOnSite(url, blockedHosts) ? BLOCKED_SITE : url);
  if (entry.url && hide(entry.url) !== entry.url && entry.source !== 'request') return [];
  return [
    { ...entry, text: entry.text.replace(/\b(http|ws)s?:\/\/[^\s"'<>]+/g, hide), url: entry.url && hide(entry.url) },
  ];
}

function folded(entries: LoggedEntry[]): CountedEntry[] {
  const kept: CountedEntry[] = [];
  for (const entry of entries) {
    const { level, text, url, line, at } = entry;
    const last = kept.at(-1);
    const isRepeat = last?.text === text && last.level === level && last.url === url && last.line === line;
    if (isRepeat) Object.assign(last, { at, count: (last.count ?? 1) + 1 });
    else kept.push({ ...entry });
  }
  return kept;
}

/** The newest entries of `level` or worse that came after that time, oldest first. */
export async function readEntries(job: Job, { level, after = 0 }: { level: ConsoleLevel; after?: number }) {
  const { policy, pageSignal } = job;
  const frameIds = (await job.frames()).flatMap(({ frameId, withheld }) => (withheld ? [] : frameId));
  const mayRead = (url: string): boolean => !isClosedTo(policy, url);
  const log = await unlessAborted(job.driver.readConsole({ level, after, frameIds, mayRead }), pageSignal);
  const wanted = log.entries
    .filter((entry) => CONSOLE_LEVELS.indexOf(entry.level) <= CONSOLE_LEVELS.indexOf(level) && !isFavicon(entry))
    .filter(({ at }) => at > after)
    .sort((a, b) => a.at - b.at)
    .flatMap((entry) => withoutBlockedSites(entry, policy));
  // It fails if the page has been replaced.
  const secrets = wanted.length ? await secretsOf(job) : [];
  await job.enforcePolicy();
  const entries = folded(withoutSecrets(wanted, secrets));
  return {
    entries: entries.slice(-MAX_ENTRIES),
    truncated: log.truncated || entries.length > MAX_ENTRIES,
    newestAt: wanted.at(-1)?.at,
    warnings: log.warnings,
  };
}

export const consoleRoutes: Routes = routes(consoleCalls, {
  readConsole: ({ level, ...scope }, { signal }) =>
    runInPage(scope, signal, async (job) => {
      const log = await readEntries(job, { level });
      return {
        ...log,
        entries: await withOriginalPlaces(log.entries, job),
        page: infoOf(job.browserTab),
        warnings: [...log.warnings, ...(await job.withheldFramesWarnings())],
      };
    }),
});
