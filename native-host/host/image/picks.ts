// The picture of page_picked: each element in a frame with some of its surroundings, one below the other.
import {
  between,
  bottom,
  intersect,
  isEmpty,
  type Rect,
  right,
  scaled,
  snapped,
} from '../../../protocol/model/geometry.ts';
import { DEFAULT_QUALITY, type Picture } from '../../tools/picture.ts';
import { encode, toRaster } from './codec.ts';
import { blankRaster, fill, paste, type Raster } from './raster.ts';
import type { Screenshot } from './screenshot.ts';

/** In CSS pixels. */
const SURROUNDINGS = 60;
/** In the picture's pixels. The frame keeps its distance, so that the element's own edge shows. */
const FRAME = { distance: 3, width: 2, colour: [59, 82, 224] } as const;
const GAP = { height: 12, colour: [60, 60, 60] } as const;

const grown = (box: Rect, by: number): Rect => between(box.x - by, box.y - by, right(box) + by, bottom(box) + by);

export async function pictureOfPick({ picture, scale }: Screenshot, box: Rect): Promise<Raster> {
  const whole = { x: 0, y: 0, width: picture.width, height: picture.height };
  const around = intersect(snapped(grown(box, SURROUNDINGS), scale), whole);
  const crop = isEmpty(around) ? whole : around;
  const pixels = await toRaster(picture.bytes, crop, 3, crop);
  const inner = grown(
    snapped({ ...scaled(box, scale), x: box.x * scale - crop.x, y: box.y * scale - crop.y }, 1),
    FRAME.distance,
  );
  const outer = grown(inner, FRAME.width);
  const sides = [
    { ...outer, height: FRAME.width },
    { ...outer, y: bottom(inner), height: FRAME.width },
    { ...outer, width: FRAME.width },
    { ...outer, x: right(inner), width: FRAME.width },
  ];
  for (const side of sides) fill(pixels, side, [...FRAME.colour]);
  return pixels;
}

export function stacked(pictures: Raster[]): Promise<Picture> {
  const width = Math.max(...pictures.map((one) => one.width));
  const height = pictures.reduce((sum, one) => sum + one.height + GAP.height, -GAP.height);
  const whole = { x: 0, y: 0, width, height };
  const canvas = blankRaster(whole, 3);
  fill(canvas, whole, [...GAP.colour]);
  let y = 0;
  for (const one of pictures) {
    paste(canvas, one, { x: 0, y }, whole);
    y += one.height + GAP.height;
  }
  return encode(canvas, canvas, 'png', DEFAULT_QUALITY);
}
