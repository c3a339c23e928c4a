import { actCalls, type ScrollGoal } from '../../../protocol/calls/act.ts';
import type { Point } from '../../../protocol/model/geometry.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import { hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Peer, Routes } from '../../../protocol/rpc/peer.ts';
import { unlessAborted } from '../../../protocol/rpc/waiting.ts';
import { findAll, findEverywhere } from '../job/find-target.ts';
import { frameIn } from '../job/frame-tree.ts';
import { type Job, runJob, runJobAtOnce } from '../job/job.ts';
import { findOne, rendered, scrollingDocument, scrollTo } from '../job/locate.ts';
import { retryInPage, runInPage } from '../job/retry.ts';
import { followUp } from '../read/follow-up.ts';
import { snapshot } from '../read/snapshot.ts';
import { onLatestPage, settleForReading } from '../settle/viewport.ts';
import { infoOf } from '../tab-info.ts';
import { completeRecords } from './own-recorders.ts';
import { perform } from './perform.ts';

async function count(job: Job, target: Target, find = findEverywhere): Promise<number> {
  const { length } = await find(job, target);
  return target.nth === undefined ? length : Number(target.nth < length);
}

async function scroll(job: Job, { target, point }: ScrollGoal, waitsNext: boolean): Promise<Point> {
  job.tab.noteScroll();
  const match = target && (await findOne(job, target));
  if (match && !point) await scrollTo(job, match, target.text);
  const pane = point && match;
  const inFrame = pane?.isFrame ? await frameIn(job, pane.document, pane.ref) : undefined;
  const document = inFrame ?? pane?.document ?? (await scrollingDocument(job));
  const position = await document.call('scrollPage', { to: point, pane: inFrame ? undefined : pane?.ref });
  if (point && !waitsNext) await rendered(await job.document());
  return position;
}

/** What it waits for may be another call's doing, so it has the tab only for each try. Gives its warnings. */
async function waitFor(job: Job, target: Target, visible: boolean, ms: number): Promise<string[]> {
  let warnings: string[] = [];
  const inTurn = (work: () => Promise<void>): Promise<void> =>
    unlessAborted(job.tab.queue.runExclusive(work), job.signal);
  async function check(): Promise<void> {
    warnings = await job.withheldFramesWarnings();
    if ((await count(job, target, findAll)) > 0 !== visible)
      throw new TabshotError('TARGET_NOT_FOUND', 'The target is not as it should be yet.');
  }
  await inTurn(() => job.restoreEmulation());
  await retryInPage(job, () => inTurn(check), { ms }).catch((error) => {
    if (!hasCode(error, 'TARGET_NOT_FOUND') && !hasCode(error, 'PAGE_CHANGED')) throw error;
    const late = `The target did not ${visible ? 'appear' : 'go away'} in ${ms} ms. Look at the page, or wait again.`;
    throw new TabshotError('TIMEOUT', [late, ...warnings].join(' '));
  });
  return warnings;
}

export const actRoutes = (host: Pick<Peer, 'call'>): Routes =>
  routes(actCalls, {
    act: (request, { signal }) => perform(request, signal, host),

    completeRecords: ({ session, noFrames }) => completeRecords(session, noFrames && { missing: noFrames }),

    snapshot: ({ target, order, ...scope }, { signal }) =>
      runJob(scope, signal, (job) =>
        onLatestPage(job, async () => {
          const unfinished = await settleForReading(job);
          return retryInPage(job, async () => ({
            ...(await snapshot(job, order, target && (await findOne(job, target)))),
            page: infoOf(job.browserTab),
            warnings: [...unfinished, ...(await job.withheldFramesWarnings())],
          }));
        }),
      ),

    scroll: ({ to, look, read, ...scope }, { signal }) =>
      runJob(scope, signal, async (job) => ({
        position: await retryInPage(job, () => scroll(job, to, look !== undefined)),
        ...(await followUp(job, { look, read })),
      })),

    followUp: (request, { signal }) => runJob(request, signal, (job) => followUp(job, request, { hasRested: true })),

    count: ({ target, ...scope }, { signal }) =>
      runInPage(scope, signal, async (job) => ({
        count: await count(job, target),
        warnings: await job.withheldFramesWarnings(),
      })),

    waitFor: ({ target, visible, ms, ...scope }, { signal }) =>
      runJobAtOnce(scope, signal, (job) => waitFor(job, target, visible, ms)),
  });
