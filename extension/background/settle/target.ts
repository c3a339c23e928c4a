import type { Target } from '../../../protocol/model/target.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import { FRAME_WAIT_MS } from '../../messages/page-calls.ts';
import { findAll, notFound } from '../job/find-target.ts';
import { askAboutFrame } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';
import { TARGET_MOVING, TARGET_TRANSPARENT } from './warnings.ts';

/**
 * Waits until a screenshot's target can be seen and has stopped moving, or until `deadline`, and gives the warnings.
 * A target that is not there is TARGET_NOT_FOUND at once, for the caller to try again.
 */
export async function settleTarget(job: Job, target: Target, deadline: number): Promise<string[]> {
  const matches = await findAll(job, target);
  const match = matches[target.nth ?? 0];
  if (!match) throw notFound(target, matches.length);
  if (match.isFrame) await askAboutFrame(job, { document: match.document, owner: match.ref });
  for (let { place } = await match.document.call('readTarget', match.ref); ; ) {
    await job.renderIfHidden();
    const top = await job.document();
    await ((await job.driver.canRender()) ? within(FRAME_WAIT_MS, top.call('nextFrame', null)) : job.tab.nextEvent());
    const now = await match.document.call('readTarget', match.ref);
    const moving = now.place !== place;
    place = now.place;
    const warnings = [...(moving ? [TARGET_MOVING] : []), ...(now.transparent ? [TARGET_TRANSPARENT] : [])];
    if (warnings.length === 0 || Date.now() > deadline) return warnings;
  }
}
