// Every picture, tile and trail frame comes through `grab`.
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { timed } from '../../messages/debug-log.ts';
import type { Display } from '../../messages/page-calls.ts';
import type { ImageSpec } from '../driver/driver.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';

const ATTEMPTS = 3;
const ANSWER_MS = 6000;

/** The viewport in base64, checked to be a fresh frame of the connected document, with no blocked site in it. */
export async function grab(connection: TabConnection, spec: ImageSpec): Promise<string> {
  const { driver } = connection;
  const top = await connection.link();
  const check = async (): Promise<Display> =>
    (await Promise.all([top.call('display', null, { ms: ANSWER_MS }), connection.enforcePolicy()]))[0];
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const image = await timed(`screenshot via ${driver.via}`, driver.screenshot(spec, await check()));
    // An answer proves that the pixels are of the same document. A window that was covered gives an old frame.
    const { hidden } = await check();
    if (image && !(hidden && driver.via === 'visible')) return image;
  }
  throw new TabshotError('PAGE_CHANGED', 'The tab kept going in and out of sight. Try again.');
}
