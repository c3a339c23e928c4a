import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { within } from '../../../../protocol/rpc/waiting.ts';
import { SIDE_ANSWER_MS } from '../../../messages/page-calls.ts';
import type { LoggedEntry } from '../../../messages/page-events/console-log.ts';
import type { ConsoleQuery, PageConsole } from '../../tab/driver.ts';
import type { FailedRequest } from './failed-requests.ts';
import type { FirefoxTabDriver, HookedFrame } from './tab-driver.ts';

const RELOAD = 'To hear it from the start, use page_navigate {history: "reload"}.';
const WARNINGS = {
  unknown: `Firefox shows tabshot the console only of pages that this session has loaded, so what this page has logged is unknown. ${RELOAD}`,
  late: `What this page logged before the session came to it is unknown in Firefox. ${RELOAD}`,
};

async function readFrame({ frameId, call }: HookedFrame, failed: FailedRequest[], { mayRead }: ConsoleQuery) {
  const log = await within(SIDE_ANSWER_MS, call('console', null).catch(ignoring('the frame has gone')));
  if (!log) return undefined;
  const requests = failed
    .filter((request) => request.frameId === frameId && request.at >= log.since && mayRead(request.about))
    // Firefox asks for a script again when its look ahead has failed, and a refused response ends in an error too.
    .filter(({ url, byScript }, index, all) => byScript || all.findIndex((first) => first.url === url) === index);
  // A failed request says more than the element that made it.
  const isRepeat = ({ source, url }: LoggedEntry): boolean =>
    source === 'browser' && requests.some((request) => request.url === url && request.url !== undefined);
  const entries = [...log.entries.filter((entry) => entry.line !== undefined || !isRepeat(entry)), ...requests];
  return { ...log, frameId, entries };
}

export async function readHookedConsole(driver: FirefoxTabDriver, query: ConsoleQuery): Promise<PageConsole> {
  const frames = [...driver.frames].filter(({ frameId }) => query.frameIds.includes(frameId));
  const reading = frames.map((frame) => readFrame(frame, driver.failedRequests.all, query));
  const logs = (await Promise.all(reading)).flatMap((log) => log ?? []);
  const top = logs.find(({ frameId }) => frameId === 0);
  return {
    entries: logs.flatMap(({ entries }) => entries),
    truncated: logs.some(({ truncated }) => truncated),
    warnings: top?.fromStart ? [] : [top ? WARNINGS.late : WARNINGS.unknown],
  };
}
