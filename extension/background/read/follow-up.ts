import type { FollowedUp, FollowUp } from '../../../protocol/calls/changes.ts';
import type { TrailFrame } from '../../../protocol/calls/recording.ts';
import { lookAfter } from '../capture/look.ts';
import type { Job } from '../job/job.ts';
import { readAfter } from './read-changes.ts';

interface FollowUpOptions {
  /** The job has waited for the page already. */
  hasRested?: boolean;
  /** Gives the trail the picture too. */
  onFrame?: (frame: TrailFrame) => void;
}

/** How a job that has changed its tab ends: with the picture, and with what has changed. It fails only when cancelled. */
export async function followUp(
  job: Job,
  { look, read }: FollowUp,
  { hasRested, onFrame }: FollowUpOptions = {},
): Promise<FollowedUp> {
  const looked = look && (await lookAfter(job, look, onFrame));
  return { look: looked, reading: await readAfter(job, read, { hasRested: hasRested || looked !== undefined }) };
}
