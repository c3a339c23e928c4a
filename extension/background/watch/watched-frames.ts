import type { TrailFrame } from '../../../protocol/calls/recording.ts';
import type { Scope } from '../../../protocol/model/policy.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { frameNow, frameWithin, missing } from '../capture/trail-frames.ts';
import { runJobAtOnce } from '../job/job.ts';
import { ActionEffects } from '../settle/action-effects.ts';
import type { TakeFrame } from '../trail/field-typing.ts';

/** Room for one wait for Chrome's quota, and the grab. */
const LATE_MS = 1500;
/** A frame of a page at rest stays true until the next action, so a slow machine gets longer for it. */
const DRAWN_MS = 4000;
/** A frame later than this is not kept if the agent has done something else meanwhile. */
const PROMPT_MS = 500;
const MAX_WAITING = 2;
const BUSY: TrailFrame = { missing: 'BUSY' };

/** Frames of a tab whose agent does not wait for them. One that comes late would show something else, so it is dropped. */
export class WatchedFrames {
  #waiting = 0;
  #asked = 0;

  constructor(private readonly scope: () => Scope) {}

  /** The pixels as they are, with no wait for the page to draw. */
  async atOnce(due: number): Promise<TrailFrame> {
    const turn = ++this.#asked;
    if (this.#waiting >= MAX_WAITING) return BUSY;
    this.#waiting++;
    const frame = await frameWithin(this.scope(), { ms: due + LATE_MS - Date.now() }, frameNow);
    this.#waiting--;
    return 'png' in frame && turn !== this.#asked && Date.now() - due > PROMPT_MS ? BUSY : frame;
  }

  /** The page once it has drawn what it has. */
  drawn(signal?: AbortSignal): Promise<TrailFrame> {
    return frameWithin(this.scope(), { ms: DRAWN_MS, signal });
  }

  /** The page when it rests after an action. The tab is not held meanwhile, as the next action needs its frame. */
  settled(at: number, signal: AbortSignal, takeFrame: TakeFrame): Promise<TrailFrame> {
    return runJobAtOnce(this.scope(), signal, async (job) => {
      const acted = await job.document().catch(ignoring('the action sent the page away'));
      await new ActionEffects(job, acted).settle(at);
      return takeFrame();
    }).catch(missing);
  }
}
