import { type CaptureRequest, captureCalls } from '../../../protocol/calls/capture.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { driver } from '../current-driver.ts';
import { runJob } from '../job/job.ts';
import type { AdjustedTab } from './adjusted-tab.ts';
import { takePicture } from './picture.ts';
import { grabTiles } from './stitched.ts';
import { grabViewport } from './viewport.ts';
import { WARNINGS } from './warnings.ts';

async function capture<Shot extends { warnings: string[] }>(
  request: CaptureRequest,
  signal: AbortSignal,
  take: (tab: AdjustedTab) => Promise<Shot>,
): Promise<Shot> {
  const shot = await runJob(request, signal, (job) => takePicture(job, request, take));
  if (!driver.transparency && request.transparent) shot.warnings.push(WARNINGS.opaque);
  return shot;
}

export const captureRoutes: Routes = routes(captureCalls, {
  captureViewport: (request, { signal }) => capture(request, signal, (tab) => grabViewport(tab, request)),
  captureTiles: (request, { signal, note }) => capture(request, signal, (tab) => grabTiles(tab, request, note)),
});
