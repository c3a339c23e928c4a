// The trail's frames. None of these fails: a frame that cannot be had says why.
import type { Shot } from '../../../protocol/calls/act.ts';
import { failureOf } from '../../../protocol/rpc/errors.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { grab } from '../capture/grab.ts';
import { rendered } from '../tabs/locate.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';

const ATTEMPTS = 3;
const RETRY_MS = 40;

export const missing = (error: unknown): Shot => ({ missing: failureOf(error).code });

/** The connected document as it is now. */
export function frameNow(connection: TabConnection): Promise<Shot> {
  return grab(connection, { format: 'png', quality: 100, density: 1 }).then((png) => ({ png }), missing);
}

/** Whichever document the tab has by now, once it has drawn what it has. */
export async function frameOnceDrawn(connection: TabConnection): Promise<Shot> {
  for (let attempt = 1; ; attempt++) {
    const shot = await connection
      .currentTop()
      .then(async (top) => {
        await connection.renderIfHidden();
        await rendered(top);
        return frameNow(connection);
      })
      .catch(missing);
    if ('png' in shot || shot.missing !== 'PAGE_CHANGED' || attempt === ATTEMPTS) return shot;
    await sleep(RETRY_MS, connection.signal);
  }
}
