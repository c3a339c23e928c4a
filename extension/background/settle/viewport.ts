// Settling before a look at the viewport: a screenshot, a snapshot, or a search for a target.

import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import { type PageDocument, pageChanged, WHOLE_PAGE_MS } from '../../messages/page-calls.ts';
import type { PageActivity, Pending, ReportOptions } from '../../messages/settle-calls.ts';
import { childrenOf } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';
import { retryInPage } from '../job/retry.ts';
import { hookTimers, together } from './documents.ts';
import { type Limits, PICTURE, READING } from './limits.ts';
import { Settler } from './settle.ts';
import { concernsText, NO_FRAMES, OLD_PAGE, warningsFor, warnOfRequest } from './warnings.ts';

/** A stuck advert must not hold up the page around it. */
const FRAME_ANSWER_MS = 500;

interface Rested {
  warnings: Set<string>;
  /** Whether the page was seen to do nothing in view throughout the wait. */
  wasStill: boolean;
}

interface WaitOptions {
  /** The caller scrolls and settles by itself, so an earlier scroll need not be waited out. */
  scrollsNext?: boolean;
  /** Called once the page is watched, if the wait is only to make sure: nothing is under way, and no frame is in view. */
  onCalm?: () => void;
}

async function settleDocuments(
  job: Job,
  limits: Limits,
  hidden: boolean,
  hooked: boolean,
  onCalm?: () => void,
): Promise<Rested> {
  const { tab, signal } = job;
  const warnings = new Set<string>();
  const top = await job.document();
  const began = Date.now();
  const renders = !hidden || (await job.driver.canRender());
  // The hooks come first, or a timer that the page sets in between would seem to have bypassed them.
  if (hooked) await hookTimers(job, top);
  const inView = await top.call('beginLook', { limitMs: limits.ms, hooked }, { ms: WHOLE_PAGE_MS });
  if (renders && inView.length === 0) onCalm?.();
  const frames = new Set((await childrenOf(job, top, inView)).map(({ document }) => document));
  const inFrames = async <T>(ask: (frame: PageDocument) => Promise<T>): Promise<T[]> => {
    const drop =
      (frame: PageDocument) =>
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
  const requests = tab.requests.during(limits, began);
  const render = renders ? () => job.driver.render() : undefined;
  // A minimised Firefox window gets no frames, so what needs them would be waited for in vain.
  const ignores: Pending[] = renders ? limits.ignores : [...limits.ignores, 'canvas', 'animations', 'timers'];
  const settler = new Settler({ page, requests, render, hidden, warnings, signal }, { ...limits, ignores });
  const { pending, changedInView } = await settler.settle(began);
  if (!renders && pending.includes('canvas')) warnings.add(NO_FRAMES);
  await Promise.all([
    // What a short wait has left out must still be waited for by a picture.
    top.call('endLook', renders && limits.ms >= PICTURE.ms),
    inFrames((frame) => frame.call('endLook', false, { ms: FRAME_ANSWER_MS })),
  ]);
  return { warnings, wasStill: !changedInView };
}

/** Waits for what is in view to be finished. A page at rest costs one reading and no frame. */
export async function settleViewport(
  job: Job,
  limits: Limits,
  { scrollsNext, onCalm }: WaitOptions = {},
): Promise<Rested> {
  const top = await job.document();
  const { url, refresh: value } = job.tab.navigation.latest.response ?? {};
  if (url && value) await top.call('noteRefreshHeader', { url, value });
  const check = await top.call('checkRest', limits.ms);
  const isLoading = job.tab.requests.during(limits).isLoading();
  const answering = (check.disturbed && !(scrollsNext && check.onlyMoved)) || isLoading;
  const seemsDone = !isLoading && check.pending.every((kind) => limits.ignores.includes(kind));
  if (seemsDone && !answering) return { warnings: new Set(warningsFor(check)), wasStill: true };
  const began = Date.now();
  const rested = await timed(
    'settle the viewport',
    settleDocuments(job, limits, check.hidden, answering, seemsDone ? onCalm : undefined),
  );
  await followIfLeft(job, began + limits.ms - Date.now());
  return rested;
}

/** Says whether the tab still waits for another page after `ms`. One that it asked for long ago is not waited for. */
async function awaitsNextPageAfter({ tab, signal }: Job, ms: number): Promise<boolean> {
  const askedAt = tab.navigation.latest.request?.at ?? 0;
  const limit = Math.min(ms, askedAt + PICTURE.requestAgeMs - Date.now());
  return !(await tab.until(async () => !(await tab.awaitsNextPage()), limit, signal));
}

/** Waits for the page that this one has set off for during the wait, and has the look start over if it comes. */
async function followIfLeft(job: Job, ms: number): Promise<void> {
  if ((await job.tab.awaitsNextPage()) && !(await awaitsNextPageAfter(job, ms))) throw pageChanged();
}

/** Runs a look once the page that the tab is waiting for has come, and adds a warning if it is of the page before. */
export async function onLatestPage<Look extends { warnings: string[] }>(
  job: Job,
  look: () => Promise<Look>,
): Promise<Look> {
  await awaitsNextPageAfter(job, PICTURE.ms);
  const seen = await look();
  return (await job.tab.awaitsNextPage()) ? { ...seen, warnings: [...seen.warnings, OLD_PAGE] } : seen;
}

/** Settles before a call that reads the page and takes no picture, and gives the warnings. */
export async function settleForReading(job: Job, limits = READING): Promise<string[]> {
  const requests = job.tab.requests.during(limits);
  const unsettled = (error: unknown): undefined => {
    // A page that cannot be made to render, or keeps sending its visitor on, is read as it stands.
    if (hasCode(error, 'DEBUGGER_UNAVAILABLE') || hasCode(error, 'PAGE_CHANGED')) return undefined;
    throw error;
  };
  const settled = await retryInPage(job, () => settleViewport(job, limits), { ms: limits.ms }).catch(unsettled);
  const warnings = new Set([...(settled?.warnings ?? [])].filter(concernsText));
  if (requests.isUnanswered()) warnOfRequest(warnings);
  return [...warnings];
}
