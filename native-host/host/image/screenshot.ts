import type { CaptureRequest, captureCalls, Stitched, Subject } from '../../../protocol/calls/capture.ts';
import type { Size } from '../../../protocol/model/geometry.ts';
import type { Format, Picture } from '../../../protocol/model/picture.ts';
import { type Sizing, shrinkFor, shrunk } from '../../../protocol/model/sizing.ts';
import type { Caller } from '../../../protocol/rpc/contract.ts';
import { encode, inspect } from './codec.ts';
import { Stitcher } from './stitcher.ts';

export { fitInline } from './inline.ts';

export interface Order {
  tab: number;
  /** Left out for the viewport. */
  subject?: Subject;
  sizing: Sizing;
  format: Format;
  quality: number;
  transparent: boolean;
  preferDebugger: boolean;
}

export interface Shot extends Omit<Stitched, 'bounds' | 'shrink'> {
  picture: Picture;
  /** Image pixels per CSS pixel. */
  scale: number;
}

interface Run {
  signal: AbortSignal;
  progress?: (fraction: number) => void;
}

export function blackPicture({ width, height }: Size): Promise<Picture> {
  return encode({ width: 1, height: 1, channels: 3, data: Buffer.alloc(3) }, { width, height }, 'png', 100);
}

/** Gets the pixels from the browser and makes the picture of them. */
export async function shoot(browser: Caller<typeof captureCalls>, order: Order, run: Run): Promise<Shot> {
  const { subject, format, quality, ...rest } = order;
  const request: CaptureRequest = { ...rest, quality, format: format === 'jpeg' ? 'jpeg' : 'png' };

  if (!subject) {
    const { image, ...taken } = await browser.captureViewport(request, { signal: run.signal });
    const bytes = Buffer.from(image, 'base64');
    const grab = await inspect(bytes);
    const density = grab.width / taken.region.width;
    const size = shrunk(grab, shrinkFor(grab, density, order.sizing));
    const asWanted = grab.format === format && grab.width === size.width && grab.height === size.height;
    const picture = asWanted ? { ...size, format, bytes } : await encode(bytes, size, format, quality);
    return { ...taken, picture, scale: size.width / taken.region.width, truncated: false };
  }

  const stitcher = new Stitcher(order.transparent ? 4 : 3);
  const whole = await browser.captureTiles(
    { ...request, subject },
    {
      signal: run.signal,
      onNote(tile) {
        stitcher.add(tile);
        run.progress?.(tile.progress);
      },
    },
  );
  const canvas = await stitcher.finish(whole);
  const { bounds: _bounds, shrink, ...taken } = whole;
  return { ...taken, picture: await encode(canvas, canvas, format, quality), scale: shrink * whole.dpr };
}
