import { type CaptureRequest, captureCalls } from '../../protocol/capture-calls.ts';
import { routes } from '../../protocol/contract.ts';
import type { Routes } from '../../protocol/peer.ts';
import { type Visit, visit } from '../frames/visit.ts';
import { Camera } from '../grab/camera.ts';
import { grabTiles } from './tiles.ts';
import { grabViewport } from './viewport.ts';
import { WARNINGS } from './warnings.ts';

async function capture<Shot extends { warnings: string[] }>(
  request: CaptureRequest,
  signal: AbortSignal,
  work: (visit: Visit, camera: Camera) => Promise<Shot>,
): Promise<Shot> {
  const shot = await visit(request.tab, signal, (current) =>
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
