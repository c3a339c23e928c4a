import { type CaptureRequest, captureCalls } from '../../../protocol/calls/capture.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { Camera } from '../driver/index.ts';
import { type TabConnection, withTab } from '../tabs/tab-connection.ts';
import { grabTiles } from './stitched.ts';
import { grabViewport } from './viewport.ts';
import { WARNINGS } from './warnings.ts';

async function capture<Shot extends { warnings: string[] }>(
  request: CaptureRequest,
  signal: AbortSignal,
  work: (connection: TabConnection, camera: Camera) => Promise<Shot>,
): Promise<Shot> {
  const shot = await withTab(request.tab, signal, (current) =>
    Camera.use(current, request, (camera) => work(current, camera)),
  );
  if (import.meta.env.FIREFOX && request.transparent) shot.warnings.push(WARNINGS.opaque);
  return shot;
}

export const captureRoutes: Routes = routes(captureCalls, {
  captureViewport: (request, { signal }) =>
    capture(request, signal, (current, camera) => grabViewport(current, camera, request)),
  captureTiles: (request, { signal, note }) =>
    capture(request, signal, (current, camera) => grabTiles(current, camera, request, note)),
});
