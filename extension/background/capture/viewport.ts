import type { CaptureRequest, ViewportShot } from '../../../protocol/calls/capture.ts';
import { scaled } from '../../../protocol/model/geometry.ts';
import { shrinkFor } from '../../../protocol/model/sizing.ts';
import { sleep, within } from '../../../protocol/rpc/waiting.ts';
import type { PageState } from '../../messages/settle-calls.ts';
import { driver } from '../current-driver.ts';
import { wakeUp } from '../settle/render-hidden.ts';
import { FRAME_MS } from '../settle/settle.ts';
import { UNFINISHED } from '../settle/warnings.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { infoOf } from '../tabs/tabs.ts';
import { grab } from './grab.ts';
import { viewportSpec } from './image-spec.ts';

const FONTS_MS = 2000;
const IMAGES_MS = 1000;
const ATTEMPTS = 3;

/** Waits for the fonts and images that the viewport lacks. */
async function whenReady(connection: TabConnection, warnings: Set<string>): Promise<PageState> {
  const link = await connection.link();
  const began = performance.now();
  for (; ; await sleep(20, connection.signal)) {
    let state = await wakeUp(connection, warnings);
    // Chrome renders a frame for the grab by itself. Firefox draws the page as its last frame left it.
    if (state.hidden && driver.drawsOnRequest && (state.canvas || state.loadingImages)) {
      await connection.driver.render();
      await within(FRAME_MS, link.call('nextFrame', null));
      state = await link.call('readPageState', null);
      if (state.canvas) warnings.add(UNFINISHED.staleCanvas);
    }
    const waited = performance.now() - began;
    if ((state.loadingFonts && waited < FONTS_MS) || (state.loadingImages && waited < IMAGES_MS)) continue;
    if (state.loadingFonts) warnings.add(UNFINISHED.fonts);
    if (state.loadingImages) warnings.add(UNFINISHED.images);
    return state;
  }
}

/** The viewport as it is. The page is not changed. */
export async function grabViewport(connection: TabConnection, request: CaptureRequest): Promise<ViewportShot> {
  const link = await connection.link();
  const warnings = new Set<string>();
  for (let attempt = 1; ; attempt++) {
    const before = await whenReady(connection, warnings);
    const shrink = shrinkFor(scaled(before.region, before.dpr * before.magnified), before.dpr, request.sizing);
    const image = await grab(connection, viewportSpec(request, shrink));
    const { region, dpr } = await link.call('readPageState', null);
    const resized = region.width !== before.region.width || region.height !== before.region.height;
    if (resized && attempt < ATTEMPTS) continue;
    return { image, region, dpr, page: infoOf(connection.tab), via: connection.driver.via, warnings: [...warnings] };
  }
}
