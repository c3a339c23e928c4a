import type { CaptureRequest, Stitched, ViewportShot } from '../../../protocol/calls/capture.ts';
import { shrinkFor, shrunk } from '../../../protocol/model/sizing.ts';
import { timed } from '../../../protocol/rpc/debug-log.ts';
import type { TabCall } from '../../tools/context.ts';
import type { Picture, ScreenshotOrder } from '../../tools/picture.ts';
import { encode, inspect } from './codec.ts';
import { inlinePixels } from './inline.ts';
import { JpegStrips } from './jpeg-strips.ts';
import type { Raster } from './raster.ts';
import { Stitcher } from './stitcher.ts';

export interface Screenshot extends Omit<Stitched, 'bounds' | 'shrink' | 'placements'> {
  picture: Picture;
  /** Image pixels per CSS pixel. */
  scale: number;
  /** The pixels for a model's copy, if they were made along with the picture. */
  forCopy?: Raster;
}

/** The browser's image is passed on untouched if it has the size and the format that were asked for. */
async function viewportPicture(
  { image, region }: ViewportShot,
  { sizing, format, quality }: ScreenshotOrder,
): Promise<Picture> {
  const bytes = Buffer.from(image, 'base64');
  const grab = await inspect(bytes);
  const size = shrunk(grab, shrinkFor(grab, grab.width / region.width, sizing));
  const asWanted = grab.format === format && grab.width === size.width && grab.height === size.height;
  return asWanted ? { ...size, format, bytes } : timed('encoded', encode(bytes, size, format, quality));
}

/** A page that has not changed gives the same image again. */
let last: { image: string; how: string; picture: Picture } | undefined;

export async function viewportScreenshot(shot: ViewportShot, order: ScreenshotOrder): Promise<Screenshot> {
  const { image, ...taken } = shot;
  const how = JSON.stringify([taken.region.width, order.sizing, order.format, order.quality]);
  const picture = last?.image === image && last.how === how ? last.picture : await viewportPicture(shot, order);
  last = { image, how, picture };
  return { ...taken, picture, scale: picture.width / taken.region.width, truncated: false };
}

/** Gets the pixels from the browser and makes the picture of them. */
export async function takeScreenshot(
  { extension, scope, signal }: TabCall,
  order: ScreenshotOrder,
  { progress, inline }: { progress?: (fraction: number) => void; inline?: boolean } = {},
): Promise<Screenshot> {
  const { subject, sizing, format, quality, transparent, adjustments } = order;
  const request: CaptureRequest = {
    ...scope,
    sizing,
    quality,
    transparent,
    adjustments,
    format: format === 'jpeg' ? 'jpeg' : 'png',
  };

  if (!subject) return viewportScreenshot(await extension.captureViewport(request, { signal }), order);

  const stitcher = new Stitcher(order.transparent ? 4 : 3);
  const strips = format === 'jpeg' ? new JpegStrips(quality, inline === true) : undefined;
  const whole = await extension.captureTiles(
    { ...request, subject },
    {
      signal,
      onNote(tile) {
        stitcher.add(tile, strips?.encodeAhead);
        progress?.(tile.progress);
      },
    },
  );
  async function encodeWhole(): Promise<Pick<Screenshot, 'picture' | 'forCopy'>> {
    const canvas = await timed('stitched', stitcher.finish(whole, signal));
    const [picture, forCopy] = await Promise.all([
      encode(canvas, canvas, format, quality),
      inline ? inlinePixels(canvas) : undefined,
    ]);
    return { picture, forCopy };
  }
  const draft = strips && (await timed('stitched', stitcher.draft(whole)));
  const { picture, forCopy } = await timed('encoded', draft ? strips.finish(draft) : encodeWhole());
  const { bounds: _bounds, placements: _placements, shrink, ...taken } = whole;
  return { ...taken, picture, forCopy, scale: shrink * whole.dpr };
}
