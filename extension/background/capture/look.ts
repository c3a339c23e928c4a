// `look: true`: the picture of the viewport with which a call's job ends.
import { FOR_TRAIL, type ViewportShot } from '../../../protocol/calls/capture.ts';
import type { Looked, LookRequest } from '../../../protocol/calls/look.ts';
import type { TrailFrame } from '../../../protocol/calls/recording.ts';
import { failureOf, hasCode } from '../../../protocol/rpc/errors.ts';
import type { Job } from '../job/job.ts';
import { takePicture } from './picture.ts';
import { asFrame, TRAIL_IMAGE } from './trail-frames.ts';
import { grabViewport } from './viewport.ts';

/** The error's own words say to call again, which would repeat the action. */
const NOT_ALLOWED = 'The user has not allowed its page. page_screenshot asks them.';

/** The trail's picture serves the agent too, unless it has covered a key, which the agent may see. */
async function shareWithTrail(job: Job, onFrame?: (frame: TrailFrame) => void): Promise<ViewportShot | undefined> {
  const { hidesKeys, ...shot } = await takePicture(job, { adjustments: FOR_TRAIL }, async (tab) => ({
    ...(await grabViewport(tab, TRAIL_IMAGE)),
    hidesKeys: tab.hidesKeys,
  }));
  onFrame?.(asFrame(job, shot.image));
  return hidesKeys ? undefined : shot;
}

/** It fails only when the call is cancelled. With `onFrame`, the trail gets the picture too. */
export async function lookAfter(
  job: Job,
  request: LookRequest,
  onFrame?: (frame: TrailFrame) => void,
): Promise<Looked | undefined> {
  if (job.tab.dialog || job.tab.closed.aborted) return undefined;
  try {
    // Where an agent has acted, the picture may yet be the next action's before frame.
    const shared = onFrame || job.tab.recorder ? await shareWithTrail(job, onFrame) : undefined;
    return { shot: shared ?? (await takePicture(job, {}, (tab) => grabViewport(tab, request))) };
  } catch (error) {
    job.signal.throwIfAborted();
    return { failure: { ...failureOf(error), ...(hasCode(error, 'APPROVAL_PENDING') && { message: NOT_ALLOWED }) } };
  }
}
