// One picture of the finished page, whatever it is of: wait for the page, adjust it, take the pixels, say what is amiss.
import type { Adjustments, Subject } from '../../../protocol/calls/capture.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import type { Job } from '../job/job.ts';
import { retryInPage } from '../job/retry.ts';
import { type Limits, PICTURE } from '../settle/limits.ts';
import { settleTarget } from '../settle/target.ts';
import { onLatestPage, settleViewport } from '../settle/viewport.ts';
import { warnOfRequest } from '../settle/warnings.ts';
import { AdjustedTab } from './adjusted-tab.ts';

interface PictureOrder {
  /** Absent for the viewport. */
  subject?: Subject;
  adjustments?: Adjustments;
  transparent?: boolean;
}

/** It starts over if the page is replaced or the target is missing, unless `take` has begun to send tiles. */
export function takePicture<Shot extends { warnings: string[] }>(
  job: Job,
  { subject, adjustments, transparent = false }: PictureOrder,
  take: (tab: AdjustedTab) => Promise<Shot>,
): Promise<Shot & { masked: number }> {
  let sendsTiles = false;
  async function attempt(deadline: number): Promise<Shot & { masked: number }> {
    await job.driver.prepare({ transparent });
    const tab = new AdjustedTab(job, adjustments);
    // A page that seems done is drawn during the wait, which then only has to confirm it.
    let early: Promise<Shot | undefined> | undefined;
    try {
      // Adjusting comes before the wait, so that elements which are hidden or frozen are not waited for.
      await tab.adjustAll();
      // Pages that keep sending their visitor on must still be pictured in the end.
      const limits: Limits = Date.now() < deadline - PICTURE.ms / 2 ? PICTURE : { ...PICTURE, ignores: ['leaving'] };
      const onCalm = (): void => {
        if (!subject && job.driver.via !== 'visible') early = take(tab).catch(ignoring('it is taken after the wait'));
      };
      const rested = await settleViewport(job, limits, { scrollsNext: subject?.kind === 'page', onCalm });
      const taken = await early;
      const holds = taken && rested.wasStill && (await (await job.document()).call('pictureState', null)) === 'same';
      if (!holds) tab.forgetShots();
      if (!rested.wasStill) job.tab.lastPicture = undefined;
      // What is unfinished beside an element is not in its picture.
      const unfinished =
        subject?.kind === 'element' ? await settleTarget(job, subject.target, deadline) : rested.warnings;
      sendsTiles = subject !== undefined;
      const [shot, leftOut] = await Promise.all([holds ? taken : take(tab), job.withheldFramesWarnings()]);
      const warnings = new Set([...unfinished, ...shot.warnings, ...leftOut, ...tab.warnings]);
      if (job.tab.requests.during(PICTURE).takeUnanswered()) warnOfRequest(warnings);
      return { ...shot, masked: tab.masked, warnings: [...warnings] };
    } finally {
      await early;
      // The end of the job undoes the rest, and the answer need not wait for that.
      if (tab.hasChanged) await tab.undo();
    }
  }
  return onLatestPage(job, () => {
    const deadline = Date.now() + PICTURE.ms;
    return retryInPage(job, () => attempt(deadline), { ms: PICTURE.ms, mayRetry: () => !sendsTiles });
  });
}
