// Settling before a look at the viewport: a screenshot, a snapshot, or a search for a target.
import type { Scope } from '../../../protocol/model/policy.ts';
import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import { type PageConnection, pageChanged } from '../../messages/page-calls.ts';
import type { PageActivity, Pending, ReportOptions } from '../../messages/settle-calls.ts';
import { driver } from '../current-driver.ts';
import { awaitsNextPage, waitForNextPage } from '../navigation/next-page.ts';
import { type TabConnection, withTab } from '../tabs/tab-connection.ts';
import { hookTimers, SURVEY_MS, together } from './documents.ts';
import { type Limits, PICTURE, READING, SEARCH } from './limits.ts';
import { requestsOf } from './request-events.ts';
import { Settler } from './settle.ts';
import { concernsText, NO_FRAMES, OLD_PAGE, warningsFor, warnOfRequest } from './warnings.ts';

/** The answer to a request that ended this lately may still be on its way to the screen. */
const DRAWING_MS = 1000;
/** A stuck advert must not hold up the page around it. */
const FRAME_ANSWER_MS = 500;

async function framesAmong(
  connection: TabConnection,
  top: PageConnection,
  owners: string[],
): Promise<PageConnection[]> {
  if (owners.length === 0) return [];
  return (await connection.childrenOf(top)).filter(({ owner }) => owners.includes(owner)).map(({ link }) => link);
}

async function settleDocuments(
  connection: TabConnection,
  limits: Limits,
  hidden: boolean,
  hooked: boolean,
): Promise<Set<string>> {
  const { tab, signal } = connection;
  const warnings = new Set<string>();
  const top = await connection.link();
  const began = Date.now();
  const renders = !hidden || (await driver.canRender(tab));
  // The hooks come first, or a timer that the page sets in between would seem to have bypassed them.
  if (hooked) await hookTimers(connection, top);
  const frames = new Set(
    await framesAmong(connection, top, await top.call('beginLook', { limitMs: limits.ms, hooked }, { ms: SURVEY_MS })),
  );
  const inFrames = async <T>(ask: (frame: PageConnection) => Promise<T>): Promise<T[]> => {
    const drop =
      (frame: PageConnection) =>
      (error: unknown): T[] => {
        ignoring('a frame that has gone or is stuck is not waited for')(error);
        frames.delete(frame);
        return [];
      };
    return (await Promise.all([...frames].map((frame) => ask(frame).then((answer) => [answer], drop(frame))))).flat();
  };
  const page = {
    async report(options: ReportOptions): Promise<PageActivity> {
      const outer = await top.call('reportActivity', { ...options, limitMs: limits.ms });
      const asked = { afterFrame: false, limitMs: limits.ms };
      const inner = await inFrames((frame) => frame.call('reportActivity', asked, { ms: FRAME_ANSWER_MS }));
      return inner.reduce(together, outer);
    },
    async giveUp(kinds: Pending[]): Promise<void> {
      await Promise.all([
        top.call('giveUpOn', kinds),
        inFrames((frame) => frame.call('giveUpOn', kinds, { ms: FRAME_ANSWER_MS })),
      ]);
    },
  };
  const requests = requestsOf(tab.id).during(limits, began);
  const render = renders ? () => connection.driver.render() : undefined;
  // A minimised Firefox window gets no frames, so what needs them would be waited for in vain.
  const ignores: Pending[] = renders ? limits.ignores : [...limits.ignores, 'canvas', 'animations', 'timers'];
  const settler = new Settler({ page, requests, render, hidden, warnings, signal }, { ...limits, ignores });
  const { pending } = await settler.settle(began);
  if (!renders && pending.includes('canvas')) warnings.add(NO_FRAMES);
  // A search's short wait leaves the rest to the look that follows.
  await Promise.all([
    top.call('endLook', renders && limits.ms === PICTURE.ms),
    inFrames((frame) => frame.call('endLook', false, { ms: FRAME_ANSWER_MS })),
  ]);
  return warnings;
}

/**
 * Waits for what is in view to be finished, and gives the warnings. A page at rest costs one reading and no frame.
 * `scrollsNext` says that the caller scrolls and settles by itself, so that an earlier scroll need not be waited out.
 */
export async function settleViewport(
  connection: TabConnection,
  limits = PICTURE,
  scrollsNext = false,
): Promise<Set<string>> {
  const top = await connection.link();
  const { refresh } = requestsOf(connection.tab.id);
  if (refresh?.value) await top.call('noteRefreshHeader', refresh);
  const check = await top.call('checkRest', limits.ms);
  const answering =
    (check.disturbed && !(scrollsNext && check.onlyMoved)) ||
    requestsOf(connection.tab.id)
      .during(limits)
      .activeSince(Date.now() - DRAWING_MS);
  if (!answering && check.pending.every((kind) => limits.ignores.includes(kind))) return new Set(warningsFor(check));
  const began = Date.now();
  const warnings = await timed('settle the viewport', settleDocuments(connection, limits, check.hidden, answering));
  await followIfLeft(connection, began + limits.ms - Date.now());
  return warnings;
}

/** Waits for the page that this one has set off for during the wait, and has the look start over if it comes. */
async function followIfLeft({ tab, signal }: TabConnection, ms: number): Promise<void> {
  if (!(await awaitsNextPage(tab.id))) return;
  await waitForNextPage(tab.id, ms, signal);
  if (!(await awaitsNextPage(tab.id))) throw pageChanged();
}

/** Runs a look once the page that the tab is waiting for has come, and adds a warning if it is of the page before. */
export async function onLatestPage<Look extends { warnings: string[] }>(
  { tab }: Scope,
  signal: AbortSignal,
  look: () => Promise<Look>,
): Promise<Look> {
  await waitForNextPage(tab, PICTURE.ms, signal);
  const seen = await look();
  return (await awaitsNextPage(tab)) ? { ...seen, warnings: [...seen.warnings, OLD_PAGE] } : seen;
}

const readerFindsOut = ignoring('the call that reads the page finds out for itself what is wrong with the tab');

/** Settles before a call that reads the page and takes no picture, and gives the warnings. It never fails. */
export async function settleForReading(scope: Scope, signal: AbortSignal): Promise<string[]> {
  const requests = requestsOf(scope.tab).during(READING);
  const settle = (): Promise<Set<string>> =>
    withTab(scope, signal, (connection) => settleViewport(connection, READING));
  const settling = settle().catch((error) => (hasCode(error, 'PAGE_CHANGED') ? settle() : Promise.reject(error)));
  const warnings = new Set([...((await settling.catch(readerFindsOut)) ?? [])].filter(concernsText));
  if (requests.isUnanswered()) warnOfRequest(warnings);
  return [...warnings];
}

/** Lets a hidden page render between two searches, for `ms` at most. It never fails. */
export async function letRender(scope: Scope, { ms, signal }: { ms: number; signal: AbortSignal }): Promise<void> {
  await withTab(scope, AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(ms))]), async (connection) => {
    const { hidden } = await (await connection.link()).call('checkRest', SEARCH.ms);
    if (hidden) await settleDocuments(connection, SEARCH, hidden, true);
  }).catch(readerFindsOut);
}
