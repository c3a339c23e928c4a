import type { CaptureRequest, ViewportShot } from '../../../protocol/calls/capture.ts';
import { scaled } from '../../../protocol/model/geometry.ts';
import { shrinkFor } from '../../../protocol/model/sizing.ts';
import { infoOf } from '../tab-info.ts';
import type { AdjustedTab } from './adjusted-tab.ts';
import { grab } from './grab.ts';

const ATTEMPTS = 3;

/** Grabs the viewport without scrolling, and again if the window was resized meanwhile. */
export async function grabViewport(
  tab: AdjustedTab,
  { format, quality, sizing }: Pick<CaptureRequest, 'format' | 'quality' | 'sizing'>,
): Promise<ViewportShot> {
  for (let attempt = 1; ; attempt++) {
    const { image, before, after } = await grab(tab, ({ region, dpr, magnified }) => ({
      format,
      quality,
      density: shrinkFor(scaled(region, dpr * magnified), dpr, sizing),
    }));
    const { region, dpr } = after;
    const resized = region.width !== before.region.width || region.height !== before.region.height;
    if (resized && attempt < ATTEMPTS) continue;
    return { image, region, dpr, page: infoOf(tab.job.browserTab), via: tab.job.driver.via, warnings: [] };
  }
}
