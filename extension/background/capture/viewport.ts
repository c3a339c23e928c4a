import type { CaptureRequest, ViewportShot } from '../../../protocol/calls/capture.ts';
import { scaled } from '../../../protocol/model/geometry.ts';
import { shrinkFor } from '../../../protocol/model/sizing.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { sleep, within } from '../../../protocol/rpc/waiting.ts';
import type { PageState } from '../../content/settle/page-state.ts';
import type { Camera } from '../driver/index.ts';
import { wakeUp } from '../settle/render-hidden.ts';
import { FRAME_MS } from '../settle/settle.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { viewportSpec } from './image-spec.ts';
import { WARNINGS } from './warnings.ts';

const FONTS_MS = 2000;
const IMAGES_MS = 1000;
const ATTEMPTS = 3;

/** Waits for the fonts and images that the viewport lacks. */
async function whenReady(connection: TabConnection, camera: Camera, warnings: Set<string>): Promise<PageState> {
  const link = await connection.link();
  const began = performance.now();
  for (; ; await sleep(20, connection.signal)) {
    let state = await wakeUp(connection, camera, warnings);
    // Chrome renders a frame for the grab by itself. Firefox draws the page as its last frame left it.
    if (state.hidden && import.meta.env.FIREFOX && (state.canvas || state.loadingImages)) {
      await camera.wake();
      await within(FRAME_MS, link.call('nextFrame', null));
      state = await link.call('readPageState', null);
      if (state.canvas) warnings.add(WARNINGS.staleCanvas);
    }
    const waited = performance.now() - began;
    if ((state.loadingFonts && waited < FONTS_MS) || (state.loadingImages && waited < IMAGES_MS)) continue;
    if (state.loadingFonts) warnings.add(WARNINGS.fonts);
    if (state.loadingImages) warnings.add(WARNINGS.images);
    return state;
  }
}

/** The viewport as it is. The page is not changed. */
export async function grabViewport(
  connection: TabConnection,
  camera: Camera,
  request: CaptureRequest,
): Promise<ViewportShot> {
  const link = await connection.link();
  const warnings = new Set<string>();
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const before = await whenReady(connection, camera, warnings);
    const shrink = shrinkFor(scaled(before.region, before.dpr * before.magnified), before.dpr, request.sizing);
    const image = await camera.grab(viewportSpec(request, shrink, before.dpr));
    // This also proves that the pixels are of the same document.
    const { region, dpr, hidden } = await link.call('readPageState', null);
    const resized = region.width !== before.region.width || region.height !== before.region.height;
    if (!image || (hidden && camera.via === 'visible') || (resized && attempt < ATTEMPTS)) continue;
    return { image, region, dpr, via: camera.via, warnings: [...warnings] };
  }
  throw new TabshotError('PAGE_CHANGED', 'The tab kept going in and out of sight. Try again.');
}
