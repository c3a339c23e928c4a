// The trail's frames. None of these fails: a frame that cannot be had says why.
import type { TrailFrame } from '../../../protocol/calls/recording.ts';
import type { Scope } from '../../../protocol/model/policy.ts';
import { failureOf, TabshotError } from '../../../protocol/rpc/errors.ts';
import { sleep, withDeadline } from '../../../protocol/rpc/waiting.ts';
import { grabForTrail } from '../capture/grab.ts';
import { rendered } from '../tabs/locate.ts';
import { type TabConnection, withTab } from '../tabs/tab-connection.ts';

const ATTEMPTS = 3;
const RETRY_MS = 40;

export const missing = (error: unknown): TrailFrame => ({ missing: failureOf(error).code });

/** The connected document as it is now. */
export function frameNow(connection: TabConnection): Promise<TrailFrame> {
  const checked = connection.policy.blockedHosts;
  return grabForTrail(connection, { format: 'png', quality: 100, density: 1 }).then(
    (png) => ({ png, checked }),
    missing,
  );
}

/** Whichever document the tab has by now, once it has drawn what it has. */
export async function frameOnceDrawn(connection: TabConnection): Promise<TrailFrame> {
  for (let attempt = 1; ; attempt++) {
    const frame = await connection
      .currentTop()
      .then(async (top) => {
        await connection.renderIfHidden();
        await rendered(top);
        return frameNow(connection);
      })
      .catch(missing);
    if ('png' in frame || frame.missing !== 'PAGE_CHANGED' || attempt === ATTEMPTS) return frame;
    await sleep(RETRY_MS);
  }
}

/** A frame outside any call. It waits for its turn in the tab, and is given up after `ms`. */
export function frameWithin(
  scope: Scope,
  limit: { ms: number; signal?: AbortSignal },
  take = frameOnceDrawn,
): Promise<TrailFrame> {
  const late = (): TabshotError => new TabshotError('TIMEOUT', 'The frame would have come too late.');
  // An emulation that has ended stays so until the next call: the user may have taken the tab over.
  const asItIs = { ...scope, emulation: undefined };
  return withDeadline({ ...limit, late }, (signal) => withTab(asItIs, signal, take)).catch(missing);
}
