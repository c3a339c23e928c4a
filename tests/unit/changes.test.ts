import { expect, test } from 'vitest';
import { changedBoxes } from '../../native-host/host/image/changes.ts';
import { encode, toRaster } from '../../native-host/host/image/codec.ts';
import { LastPictures } from '../../native-host/host/image/last-pictures.ts';
import { contains } from '../../protocol/model/geometry.ts';

const SIZE = { width: 333, height: 777 };

/** A white raster with grey boxes on it. */
function raster(boxes = [], grey = 0) {
  const data = Buffer.alloc(SIZE.width * SIZE.height * 3, 255);
  for (const { x, y, width, height } of boxes) {
    for (let row = y; row < y + height; row++)
      data.fill(grey, (row * SIZE.width + x) * 3, (row * SIZE.width + x + width) * 3);
  }
  return { ...SIZE, channels: 3, data };
}

const keep = async (last, tab, order, picture) =>
  (await last.keep({ tab, url: 'https://site.test/' }, order, picture))?.changed;

test('each change gets a tight box, down to one pixel in the last corner', () => {
  const boxes = [
    { x: 10, y: 10, width: 50, height: 40 },
    { x: 200, y: 300, width: 3, height: 100 },
    { x: 332, y: 776, width: 1, height: 1 },
  ];
  expect(changedBoxes(raster(), raster(boxes), 0)).toEqual(boxes);
});

test('many changes come as a few boxes that cover them all', () => {
  const dots = Array.from({ length: 90 }, (_, i) => ({
    x: (i % 6) * 50,
    y: Math.floor(i / 6) * 50,
    width: 2,
    height: 2,
  }));
  const boxes = changedBoxes(raster(), raster(dots), 0);
  expect(boxes.length).toBeLessThanOrEqual(20);
  expect(dots.filter((dot) => !boxes.some((box) => contains(box, dot)))).toEqual([]);
});

test.for(['png', 'jpeg', 'webp'])('a %s is compared with the last like picture of its tab', async (format) => {
  const box = { x: 100, y: 100, width: 40, height: 20 };
  const [plain, marked, faint] = await Promise.all(
    [raster(), raster([box]), raster([box], 245)].map((pixels) => encode(pixels, SIZE, format, 80)),
  );
  const all = [{ x: 0, y: 0, ...SIZE }];
  const order = { format, ifChanged: true };
  const last = new LastPictures();
  expect(await keep(last, 1, { format, ifChanged: false }, plain)).toBeUndefined();
  expect(await keep(last, 1, order, plain)).toEqual([]);
  expect(await keep(last, 2, order, plain)).toEqual(all);
  expect(await keep(last, 1, { ...order, subject: { kind: 'page' } }, plain)).toEqual(all);

  const [found, ...others] = await keep(last, 1, order, marked);
  expect([contains(found, box), contains({ x: 80, y: 80, width: 80, height: 60 }, found), others]).toEqual([
    true,
    true,
    [],
  ]);
  await keep(last, 1, order, plain);
  expect(await keep(last, 1, order, faint)).not.toEqual([]);
});

test.for(['png', 'jpeg'])('in a %s a scrollbar that fades is no change, and a badge beside it is', async (format) => {
  const last = new LastPictures();
  const changes = async (boxes) =>
    keep(last, 1, { ifChanged: true }, await encode(raster(boxes, 120), SIZE, format, 80));
  await changes([{ x: 326, y: 0, width: 6, height: 400 }]);
  expect(await changes([])).toEqual([]);
  expect(await changes([{ x: 320, y: 500, width: 10, height: 10 }])).toHaveLength(1);
});

test('a scrollbar that has nearly faded is no change, however its JPEG came out', async () => {
  const last = new LastPictures();
  const changes = async (pixels) => keep(last, 1, { ifChanged: true }, await encode(pixels, SIZE, 'jpeg', 80));
  for (let grey = 225; grey <= 240; grey++) {
    await changes(raster([{ x: 327, y: 5, width: 3, height: 460 }], grey));
    expect(await changes(raster()), `grey ${grey}`).toEqual([]);
  }
});

test('old pictures make room for new ones', async () => {
  const picture = await encode(raster(), SIZE, 'png', 80);
  const last = new LastPictures();
  for (let tab = 0; tab <= 256; tab++) await keep(last, tab, {}, picture);
  expect(await keep(last, 256, { ifChanged: true }, picture)).toEqual([]);
  expect(await keep(last, 0, { ifChanged: true }, picture)).toHaveLength(1);
});

test('WebP at quality 100 is lossless', async () => {
  const noise = { ...SIZE, channels: 3, data: Buffer.from(raster().data.map((_, i) => (i * 7919) % 251)) };
  const { bytes } = await encode(noise, SIZE, 'webp', 100);
  expect((await toRaster(bytes, SIZE, 3)).data.equals(noise.data)).toBe(true);
});
