// A tab's last picture of its viewport serves again until the page changes. An action, a scroll or a dialog ends it at once
// (tab/tab.ts). Otherwise there are two witnesses, each with a blind spot:
//
//   Chrome's screencast   sees every pixel that shows, but some frames late, and also sees the caret and the covers come back
//   each document in it   answers at once, but cannot tell of a canvas, a video or an animation
//
// An agent gets the picture again only if both say that it holds. For a frame of the trail, one is enough where the other
// is blind or absent.
import { areSameSites } from '../../../protocol/model/sites.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { type PictureState, SIDE_ANSWER_MS } from '../../messages/page-calls.ts';
import type { Job } from '../job/job.ts';
import { PICTURE } from '../settle/limits.ts';
import type { ImageSpec } from '../tab/driver.ts';
import type { LastPicture } from '../tab/last-picture.ts';

interface Wanted {
  spec: ImageSpec;
  /** The trail must not have keys that an agent may see. */
  forTrail: boolean;
  /** No agent gets the picture. */
  isFrame: boolean;
}

function suits(picture: LastPicture, { policy }: Job, { spec, forTrail, isFrame }: Wanted): boolean {
  const { format, quality, density } = picture.spec;
  return (
    (format === 'png' || (spec.format === format && spec.quality === quality)) &&
    density >= spec.density &&
    (isFrame || !picture.hasCovers) &&
    (picture.forTrail || !forTrail) &&
    picture.policy.hideSensitive === policy.hideSensitive &&
    areSameSites(picture.policy.blockedHosts, policy.blockedHosts)
  );
}

async function stateOf(job: Job, frameId: number, isFrame: boolean): Promise<PictureState> {
  const document = await job.document(frameId);
  return isFrame ? document.atStart.picture : document.call('pictureState', null, { ms: SIDE_ANSWER_MS });
}

export async function pictureThatHolds(
  job: Job,
  wantedOf: (picture: LastPicture) => Wanted,
): Promise<LastPicture | undefined> {
  const { tab } = job;
  const isAsLastShot = (): boolean | undefined => tab.driver.isAsLastShot?.(job.browserTab);
  const picture = tab.lastPicture;
  const wanted = picture && wantedOf(picture);
  if (!wanted || !suits(picture, job, wanted) || !(wanted.isFrame || isAsLastShot())) return undefined;
  // No document hears of a background image as it arrives.
  if (tab.requests.during(PICTURE).activeSince(picture.at)) return undefined;
  const asking = picture.frameIds.map((frameId) => stateOf(job, frameId, wanted.isFrame));
  const states = await Promise.all(asking).catch(ignoring('the picture is taken anew'));
  if (!states || states.includes('changed') || tab.lastPicture !== picture) return undefined;
  const [isSame, isUndrawn] = [!states.includes('cannot tell'), isAsLastShot()];
  const holdsAsFrame = isUndrawn || (isSame && (isUndrawn === undefined || picture.wasAdjusted));
  return (wanted.isFrame ? holdsAsFrame : isSame && isUndrawn) ? picture : undefined;
}
