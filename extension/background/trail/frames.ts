import type { Framing, Scope, Shot } from '../../../protocol/calls/act.ts';
import { failureOf } from '../../../protocol/rpc/errors.ts';
import { Camera } from '../driver/index.ts';
import { refuseBlockedTab } from '../settle/retry.ts';
import { type PageConnection, pageChanged } from '../tabs/page-connection.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';

const ATTEMPTS = 3;
const ANSWER_MS = 1500;

export const missing = (error: unknown): Shot => ({ missing: failureOf(error).code });

/** Takes the trail's frames of one tab. Neither call fails: a frame that cannot be had says why. */
export interface Framer {
  /** Lets the page render though it is out of sight. */
  wake: (top: PageConnection) => Promise<void>;
  shoot: (top: PageConnection) => Promise<Shot>;
}

async function grabFrame(camera: Camera, scope: Scope, top: PageConnection): Promise<Shot> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const [{ hidden, dpr }] = await Promise.all([
      top.call('display', null, { ms: ANSWER_MS }),
      refuseBlockedTab(scope),
    ]);
    if (hidden) await camera.wake();
    const png = await camera.grab({ format: 'png', quality: 100, density: 1, dpr });
    // An answer also proves that the pixels are of the same document.
    const [after] = await Promise.all([top.call('display', null, { ms: ANSWER_MS }), refuseBlockedTab(scope)]);
    if (png && !(after.hidden && camera.via === 'visible')) return { png };
  }
  throw pageChanged();
}

/** Runs `work` with one camera for all its frames. It runs without one too, if the browser refuses. */
export async function withFramer<T>(
  connection: TabConnection,
  scope: Scope,
  { preferDebugger }: Framing,
  work: (framer: Framer) => Promise<T>,
): Promise<T> {
  let opened = false;
  try {
    return await Camera.use(connection, { preferDebugger, transparent: false }, (camera) => {
      opened = true;
      return work({
        wake: (top) =>
          top
            .call('display', null, { ms: ANSWER_MS })
            .then(({ hidden }) => (hidden ? camera.wake() : undefined))
            // The frame that follows meets the same fault, and reports it.
            .catch(() => {}),
        shoot: (top) => grabFrame(camera, scope, top).catch(missing),
      });
    });
  } catch (error) {
    if (opened) throw error;
    return work({ wake: async () => {}, shoot: async () => missing(error) });
  }
}
