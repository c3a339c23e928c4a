import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { encode } from '../../native-host/host/image/codec.ts';
import { JpegStrips } from '../../native-host/host/image/jpeg-strips.ts';
import { Stitcher } from '../../native-host/host/image/stitcher.ts';

const [WIDTH, TILE] = [53, 700];
const rect = (y, height) => ({ x: 0, y, width: WIDTH, height });
const layoutOf = (height) => ({
  bounds: rect(0, height),
  shrink: 1,
  placements: [{ pane: 0, from: rect(0, height), to: rect(0, height) }],
});

/** A tile of noise that belongs at row `y` of a page which is thought to be `height` rows high. */
async function tileAt(y, height, rows = TILE) {
  const noise = { type: 'gaussian', mean: 60 + (y % 130), sigma: 30 };
  const png = await sharp({ create: { width: WIDTH, height: TILE, channels: 3, noise } })
    .png()
    .toBuffer();
  return {
    image: png.toString('base64'),
    viewport: { width: WIDTH, height: TILE },
    pane: 0,
    patches: [{ from: rect(0, rows), to: rect(y, rows) }],
    origin: { x: 0, y: 0 },
    shrink: 1,
    expected: layoutOf(height),
    progress: 1,
  };
}

const tilesOf = (count, heightAt) =>
  Promise.all(Array.from({ length: count }, (_, n) => tileAt(n * TILE, heightAt(n))));
const pixelsOf = ({ bytes }) => sharp(bytes, { failOn: 'warning' }).raw().toBuffer();

/** Gives the result, whether it has the pixels of one encoding, and how many strips were drawn before and after the end. */
async function stitch(tiles, height) {
  const [stitcher, strips, plain] = [new Stitcher(3), new JpegStrips(80, true), new Stitcher(3)];
  const [early, late] = [vi.fn(), vi.fn()];
  const counted = (draft, count) => ({ ...draft, draw: (...rows) => count() ?? draft.draw(...rows) });
  for (const tile of tiles) {
    stitcher.add(tile, (draft, end) => strips.encodeAhead(counted(draft, early), end));
    plain.add(tile);
  }
  const result = await strips.finish(counted(await stitcher.draft(layoutOf(height)), late));
  const canvas = await plain.finish(layoutOf(height));
  const isExact = (await pixelsOf(result.picture)).equals(await pixelsOf(await encode(canvas, canvas, 'jpeg', 80)));
  return { ...result, isExact, drawn: [early.mock.calls.length, late.mock.calls.length] };
}

test('strips that are encoded as the tiles come give the pixels of one encoding, and leave only the last', async () => {
  const { isExact, drawn, forCopy } = await stitch(await tilesOf(8, () => 5600), 5600);
  expect([isExact, drawn]).toEqual([true, [10, 1]]);
  expect([forCopy.width, forCopy.height, forCopy.data.length]).toEqual([19, 2000, 19 * 2000 * 3]);
});

test('a strip that a later tile covers is made anew', async () => {
  const { isExact, drawn } = await stitch([...(await tilesOf(3, () => 2100)), await tileAt(600, 2100, 40)], 2100);
  expect([isExact, drawn]).toEqual([true, [4, 2]]);
});

test('a page that grows with each tile has no strip drawn more than twice', async () => {
  const { isExact, drawn } = await stitch(await tilesOf(6, (n) => (n + 2) * TILE), 4200);
  expect([isExact, drawn]).toEqual([true, [8, 8]]);
});

test('a picture that is lower than a strip needs no copy', async () => {
  const { isExact, forCopy } = await stitch([await tileAt(0, 300, 300)], 300);
  expect([isExact, forCopy]).toEqual([true, undefined]);
});
