import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { within } from '../../../../protocol/rpc/waiting.ts';
import { SIDE_ANSWER_MS } from '../../../messages/page-calls.ts';
import type { LoggedEntry } from '../../../messages/page-events/console-log.ts';
import type { ConsoleQuery, PageConsole } from '../../tab/driver.ts';
import type { PastRequest } from '../../tab/request-history.ts';
import { failuresAmong } from './failed-requests.ts';
import type { FirefoxTabDriver, HookedFrame } from './tab-driver.ts';

const RELOAD = 'To hear it from the start, use page_navigate {history: "reload"}.';
const WARNINGS = {
  unknown: `Firefox shows tabshot the console only of pages that this session has loaded, so what this page has logged is unknown. ${RELOAD}`,
  late: `What this page logged before the session came to it is unknown in Firefox. ${RELOAD}`,
};

async function readFrame({ frameId, call }: HookedFrame, made: PastRequest[], { mayRead }: ConsoleQuery) {
  const log = await within(SIDE_ANSWER_MS, call('console', null).catch(ignoring('the frame has gone')));
  if (!log) return undefined;
  const isOpen = ({ type, url, madeBy }: PastRequest): boolean => (type === 'document' ? [url] : madeBy).every(mayRead);
  const own = made.filter((request) => request.frameId === frameId && isOpen(request));
  const requests = failuresAmong(own.filter(({ answeredAt, endedAt = 0 }) => (answeredAt ?? endedAt) >= log.since));
  // A failed request says more than the element that made it.
  const isRepeat = ({ source, url }: LoggedEntry): boolean =>
    source === 'browser' && requests.some((request) => request.url === url && request.url !== undefined);
  const entries = [...log.entries.filter((entry) => entry.line !== undefined || !isRepeat(entry)), ...requests];
  return { ...log, frameId, entries };
}

export async function readHookedConsole(driver: FirefoxTabDriver, query: ConsoleQuery): Promise<PageConsole> {
  const frames = [...driver.frames].filter(({ frameId }) => query.frameIds.includes(frameId));
  const reading = frames.map((frame) => readFrame(frame, driver.tab.history.all, query));
  const logs = (await Promise.all(reading)).flatMap((log) => log ?? []);
  const top = logs.find(({ frameId }) => frameId === 0);
  return {
    entries: logs.flatMap(({ entries }) => entries),
    truncated: logs.some(({ truncated }) => truncated),
    warnings: top?.fromStart ? [] : [top ? WARNINGS.late : WARNINGS.unknown],
  };
}
