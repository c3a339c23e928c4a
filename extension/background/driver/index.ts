import type { CaptureRequest, Via } from '../../../protocol/calls/capture.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { debuggerGrabber } from './chrome/debugger-capture.ts';
import { visibleGrabber } from './chrome/visible-capture.ts';
import { chooseVia, type Grabber, type GrabSpec } from './driver.ts';
import { captureTabGrabber } from './firefox/tab-driver.ts';

type Wishes = Pick<CaptureRequest, 'transparent' | 'preferDebugger'>;

async function openGrabber(connection: TabConnection, wishes: Wishes, onScreen: boolean): Promise<Grabber> {
  const { tab, signal } = connection;
  const via = chooseVia({ firefox: import.meta.env.FIREFOX, onScreen, ...wishes });
  if (import.meta.env.FIREFOX) return captureTabGrabber(tab, signal);
  if (via === 'visible') return visibleGrabber(tab, signal);
  // If the page cannot be reached, the job finds that out for itself.
  connection
    .link()
    .then((link) => link.call('muteBlur', null))
    .catch(() => {});
  try {
    return await debuggerGrabber(tab, wishes.transparent, signal);
  } catch (error) {
    if (onScreen && !wishes.transparent && hasCode(error, 'DEBUGGER_UNAVAILABLE')) return visibleGrabber(tab, signal);
    throw error;
  }
}

/** The grabber of one capture. It changes to the debugger when the user moves away midway. */
export class Camera {
  private constructor(
    private readonly connection: TabConnection,
    private readonly wishes: Wishes,
    private grabber: Grabber,
  ) {}

  static async use<T>(connection: TabConnection, wishes: Wishes, work: (camera: Camera) => Promise<T>): Promise<T> {
    const camera = new Camera(connection, wishes, await openGrabber(connection, wishes, connection.tab.active));
    try {
      return await work(camera);
    } finally {
      await camera.grabber.close();
    }
  }

  get via(): Via {
    return this.grabber.via;
  }

  /** For a page that says it is hidden: makes it render, and its picture reachable. */
  async wake(): Promise<void> {
    if (this.via === 'visible') {
      const hidden = await openGrabber(this.connection, this.wishes, false);
      await this.grabber.close();
      this.grabber = hidden;
    }
    await this.grabber.wake();
  }

  /** Undefined means that the grabber changed, and the page with it maybe: measure again, then grab again. */
  async grab(spec: GrabSpec): Promise<string | undefined> {
    // After a navigation the line is to the old document, and the new one has had its frame.
    if (this.via === 'visible')
      await this.connection
        .link()
        .then((link) => link.call('waitForPaint', null))
        .catch(() => {});
    const image = await this.grabber.grab(spec);
    if (!image) await this.wake();
    return image;
  }
}
