import type { Target } from '../../../protocol/model/target.ts';
import { findAll, notFound } from '../job/find-target.ts';
import { askAboutFrame } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';
import { rendered } from '../job/locate.ts';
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
    await rendered(match.document).then(() => job.tab.nextEvent());
    const now = await match.document.call('readTarget', match.ref);
    const moving = now.place !== place;
    place = now.place;
    const warnings = [...(moving ? [TARGET_MOVING] : []), ...(now.transparent ? [TARGET_TRANSPARENT] : [])];
    if (warnings.length === 0 || Date.now() > deadline) return warnings;
  }
}
