// The trail's frames. None of these fails: a frame that cannot be had says why.

import { FOR_TRAIL } from '../../../protocol/calls/capture.ts';
import type { TrailFrame } from '../../../protocol/calls/recording.ts';
import type { Scope } from '../../../protocol/model/policy.ts';
import { failureOf, TabshotError } from '../../../protocol/rpc/errors.ts';
import { withDeadline } from '../../../protocol/rpc/waiting.ts';
import { type Job, runJob } from '../job/job.ts';
import { rendered } from '../job/locate.ts';
import { retryInPage } from '../job/retry.ts';
import { EVENT_LAG_MS } from '../tab/navigation.ts';
import { AdjustedTab } from './adjusted-tab.ts';
import { grab } from './grab.ts';

const ATTEMPTS = 3;

/** Every device pixel, with no loss. */
export const TRAIL_IMAGE = {
  format: 'png',
  quality: 100,
  sizing: { basis: 'device', maxLongSide: Infinity, maxSide: Infinity },
} as const;

export const missing = (error: unknown): TrailFrame => ({ missing: failureOf(error).code });

export const asFrame = ({ policy }: Job, png: string): TrailFrame => ({ png, checked: policy.blockedHosts });

/** The job's document as it is now. */
export async function frameNow(job: Job): Promise<TrailFrame> {
  const tab = new AdjustedTab(job, FOR_TRAIL);
  try {
    return asFrame(job, (await grab(tab, () => ({ ...TRAIL_IMAGE, density: 1 }), { isFrame: true })).image);
  } catch (error) {
    return missing(error);
  } finally {
    // Calls keep their order, so the job's next one need not wait.
    void tab.undo();
  }
}

/** Whichever document the tab has by now, once it has drawn what it has. */
export async function frameOnceDrawn(job: Job): Promise<TrailFrame> {
  for (let attempt = 1; ; attempt++) {
    const frame = await job
      .currentDocument()
      .then(async (top) => {
        if (!job.tab.lastPicture || top.atStart.picture !== 'same')
          await job.renderIfHidden().then(() => rendered(top));
        return frameNow(job);
      })
      .catch(missing);
    if ('png' in frame || frame.missing !== 'PAGE_CHANGED' || attempt === ATTEMPTS) return frame;
  }
}

/** A frame outside any call. It waits for its turn in the tab, and is given up after `ms`. */
export function frameWithin(
  { tab, policy }: Scope,
  limit: { ms: number; signal?: AbortSignal },
  take = frameOnceDrawn,
): Promise<TrailFrame> {
  const late = (): TabshotError => new TabshotError('TIMEOUT', 'The frame would have come too late.');
  // It neither drives the tab nor puts an emulation back, as the user may have taken the tab over.
  const asItIs = { tab, policy: { ...policy, session: undefined } };
  const inPage = (job: Job): Promise<TrailFrame> =>
    retryInPage(job, () => take(job), { ms: EVENT_LAG_MS, mayRetry: () => take === frameOnceDrawn });
  return withDeadline({ ...limit, late }, (signal) => runJob(asItIs, signal, inPage)).catch(missing);
}
