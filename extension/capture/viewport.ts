import type { CaptureRequest, ViewportShot } from '../../protocol/capture-calls.ts';
import { TabshotError } from '../../protocol/errors.ts';
import { scaled } from '../../protocol/geometry.ts';
import { shrinkFor } from '../../protocol/sizing.ts';
import { sleep, within } from '../../protocol/waiting.ts';
import type { Visit } from '../frames/visit.ts';
import type { Camera } from '../grab/camera.ts';
import type { Glance } from '../page/glance.ts';
import { FRAME_MS } from './settler.ts';
import { viewportSpec } from './spec.ts';
import { wakeUp } from './wake-up.ts';
import { WARNINGS } from './warnings.ts';

const FONTS_MS = 2000;
const IMAGES_MS = 1000;
const ATTEMPTS = 3;

/** Waits for the fonts and images that the viewport lacks. */
async function whenReady(visit: Visit, camera: Camera, warnings: Set<string>): Promise<Glance> {
  const link = await visit.link();
  const began = performance.now();
  for (; ; await sleep(20, visit.signal)) {
    let glance = await wakeUp(visit, camera, warnings);
    // Chrome renders a frame for the grab by itself. Firefox draws the page as its last frame left it.
    if (glance.hidden && import.meta.env.FIREFOX && (glance.canvas || glance.loadingImages)) {
      await camera.wake();
      await within(FRAME_MS, link.call('nextFrame', null));
      glance = await link.call('glance', null);
      if (glance.canvas) warnings.add(WARNINGS.staleCanvas);
    }
    const waited = performance.now() - began;
    if ((glance.loadingFonts && waited < FONTS_MS) || (glance.loadingImages && waited < IMAGES_MS)) continue;
    if (glance.loadingFonts) warnings.add(WARNINGS.fonts);
    if (glance.loadingImages) warnings.add(WARNINGS.images);
    return glance;
  }
}

/** The viewport as it is. The page is not changed. */
export async function grabViewport(visit: Visit, camera: Camera, request: CaptureRequest): Promise<ViewportShot> {
  const link = await visit.link();
  const warnings = new Set<string>();
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const before = await whenReady(visit, camera, warnings);
    const shrink = shrinkFor(scaled(before.region, before.dpr * before.magnified), before.dpr, request.sizing);
    const image = await camera.grab(viewportSpec(request, shrink, before.dpr));
    // This also proves that the pixels are of the same document.
    const { region, dpr, hidden } = await link.call('glance', null);
    const resized = region.width !== before.region.width || region.height !== before.region.height;
    if (!image || (hidden && camera.via === 'visible') || (resized && attempt < ATTEMPTS)) continue;
    return { image, region, dpr, via: camera.via, warnings: [...warnings] };
  }
  throw new TabshotError('PAGE_CHANGED', 'The tab kept going in and out of sight. Try again.');
}
