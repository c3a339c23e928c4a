import type { CaptureRequest, ViewportShot } from '../../../protocol/calls/capture.ts';
import { scaled } from '../../../protocol/model/geometry.ts';
import { shrinkFor } from '../../../protocol/model/sizing.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { infoOf } from '../tabs/tabs.ts';
import { grabWithState } from './grab.ts';
import { viewportSpec } from './image-spec.ts';

const ATTEMPTS = 3;

/** Grabs the viewport without scrolling, and again if the window was resized meanwhile. */
export async function grabViewport(connection: TabConnection, request: CaptureRequest): Promise<ViewportShot> {
  for (let attempt = 1; ; attempt++) {
    const { image, before, after } = await grabWithState(connection, {
      read: (top) => top.call('readPageState', null),
      specFor: ({ region, dpr, magnified }) =>
        viewportSpec(request, shrinkFor(scaled(region, dpr * magnified), dpr, request.sizing)),
    });
    const { region, dpr } = after;
    const resized = region.width !== before.region.width || region.height !== before.region.height;
    if (resized && attempt < ATTEMPTS) continue;
    return { image, region, dpr, page: infoOf(connection.tab), via: connection.driver.via, warnings: [] };
  }
}
