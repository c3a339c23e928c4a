import type { CaptureRequest, ViewportShot } from '../../../protocol/calls/capture.ts';
import { scaled } from '../../../protocol/model/geometry.ts';
import { shrinkFor } from '../../../protocol/model/sizing.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { infoOf } from '../tabs/tabs.ts';
import { grab } from './grab.ts';
import { viewportSpec } from './image-spec.ts';

const ATTEMPTS = 3;

/** Grabs the viewport without scrolling, and again if the window was resized meanwhile. */
export async function grabViewport(connection: TabConnection, request: CaptureRequest): Promise<ViewportShot> {
  const link = await connection.link();
  for (let attempt = 1; ; attempt++) {
    const before = await link.call('readPageState', null);
    const shrink = shrinkFor(scaled(before.region, before.dpr * before.magnified), before.dpr, request.sizing);
    const image = await grab(connection, viewportSpec(request, shrink));
    const { region, dpr } = await link.call('readPageState', null);
    const resized = region.width !== before.region.width || region.height !== before.region.height;
    if (resized && attempt < ATTEMPTS) continue;
    return { image, region, dpr, page: infoOf(connection.tab), via: connection.driver.via, warnings: [] };
  }
}
