import { type CaptureRequest, captureCalls } from '../../../protocol/calls/capture.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { driver } from '../current-driver.ts';
import { withFinishedPage } from '../settle/finished-page.ts';
import { onLatestPage } from '../settle/look.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { withAdjustments } from './grab.ts';
import { grabTiles } from './stitched.ts';
import { grabViewport } from './viewport.ts';
import { WARNINGS } from './warnings.ts';

async function capture<Shot extends { warnings: string[] }>(
  request: CaptureRequest,
  signal: AbortSignal,
  work: (connection: TabConnection) => Promise<Shot>,
): Promise<Shot> {
  const take = async (connection: TabConnection, waitUntilFinished: () => Promise<void>): Promise<Shot> => {
    await Promise.all([connection.driver.prepare(request), connection.link()]);
    // Adjusting comes before the wait, so that elements which are hidden or frozen are not waited for.
    return withAdjustments(connection, request.adjustments, async () => {
      await waitUntilFinished();
      const [taken, leftOut] = await Promise.all([work(connection), connection.withheldFramesWarnings()]);
      return { ...taken, warnings: [...taken.warnings, ...leftOut] };
    });
  };
  const shot = await onLatestPage(request, signal, () => withFinishedPage(request, signal, take));
  if (!driver.transparency && request.transparent) shot.warnings.push(WARNINGS.opaque);
  return shot;
}

export const captureRoutes: Routes = routes(captureCalls, {
  captureViewport: (request, { signal }) => capture(request, signal, (connection) => grabViewport(connection, request)),
  captureTiles: (request, { signal, note }) =>
    capture(request, signal, (connection) => grabTiles(connection, request, note)),
});
