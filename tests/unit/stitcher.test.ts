import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { layOutPanes, placementsWithin } from '../../extension/background/capture/pane-layout.ts';
import { planPicture, shareOf } from '../../extension/background/capture/picture-plan.ts';
import { encode } from '../../native-host/host/image/codec.ts';
import { Stitcher } from '../../native-host/host/image/stitcher.ts';
import { area, bottom, contains, intersect, overlaps, right } from '../../protocol/model/geometry.ts';

const [RED, GREEN, BLUE, WHITE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 255],
];
const rect = (x, y, width, height) => ({ x, y, width, height });
const paneOf = (id, width, height, inner = []) => ({ id, size: { width, height }, inner });
const within = (pane, hole, more = {}) => ({
  pane,
  hole,
  overScrollbars: [],
  outline: hole,
  seam: { x: right(hole), y: bottom(hole) },
  margin: 0,
  layer: 'flow',
  ...more,
});
const copiesOf = ({ placements }, id) => placements.filter(({ pane, spread }) => pane === id && !spread);

describe('the layout of panes', () => {
  test('panes side by side are as tall as the longest, and panes above each other add up', () => {
    const [a, b] = [paneOf(1, 50, 300), paneOf(2, 50, 500)];
    const beside = paneOf(0, 100, 100, [within(a, rect(0, 0, 50, 100)), within(b, rect(50, 0, 50, 100))]);
    const above = layOutPanes(paneOf(0, 50, 100, [within(a, rect(0, 0, 50, 40)), within(b, rect(0, 50, 50, 50))]));
    expect(layOutPanes(beside).size).toEqual({ width: 100, height: 500 });
    expect([above.size.height, copiesOf(above, 2)[0].to.y]).toEqual([810, 310]);
  });

  test('a footer below a panel stays at the bottom beside a longer sidebar', () => {
    const inner = [within(paneOf(1, 20, 400), rect(0, 0, 20, 100)), within(paneOf(2, 80, 200), rect(20, 0, 80, 90))];
    expect(copiesOf(layOutPanes(paneOf(0, 100, 100, inner)), 0).at(-1).to).toEqual(rect(0, 390, 100, 10));
  });

  test('a panel is whole though the window has become lower since its hole was measured', () => {
    const app = paneOf(0, 100, 80, [within(paneOf(1, 100, 500), rect(0, 10, 100, 90))]);
    expect(layOutPanes(app).size.height).toBe(510);
  });

  test('a pane on top moves nothing, and makes the page longer only if it must', () => {
    const over = { layer: 'over', seam: { x: 100, y: 1000 }, margin: 10 };
    const withDialog = (height) =>
      layOutPanes(paneOf(0, 100, 1000, [within(paneOf(1, 50, height), rect(20, 10, 50, 80), over)]));
    expect([withDialog(500).size.height, withDialog(1500).size.height]).toEqual([1000, 1520]);
    expect(copiesOf(withDialog(1500), 0).map(({ to }) => to)).toEqual([rect(0, 0, 100, 1000)]);
  });

  test('any two panes are whole and apart, and any clip of the page is covered', () => {
    const whole = (min, max) => fc.integer({ min, max });
    const anyRect = (max) =>
      fc.tuple(whole(0, max), whole(0, max), whole(1, max), whole(1, max)).map((all) => rect(...all));
    const anyPane = fc.record({ hole: anyRect(200), wider: whole(0, 500), taller: whole(0, 3000), back: whole(0, 50) });
    fc.assert(
      fc.property(fc.tuple(anyPane, anyPane), anyRect(400), (two, clip) => {
        fc.pre(!overlaps(two[0].hole, two[1].hole));
        const inner = two.map(({ hole, wider, taller, back }, index) =>
          within(paneOf(index + 1, hole.width + wider, hole.height + taller), hole, {
            seam: { x: right(hole) - back, y: bottom(hole) - back },
          }),
        );
        const layout = layOutPanes(paneOf(0, 400, 400, inner));
        const page = { x: 0, y: 0, ...layout.size };
        const [[a], [b]] = [copiesOf(layout, 1), copiesOf(layout, 2)];
        expect([contains(page, a.to), contains(page, b.to), overlaps(a.to, b.to)]).toEqual([true, true, false]);
        const bounds = intersect(clip, page);
        const own = placementsWithin(
          layOutPanes(
            paneOf(
              0,
              400,
              400,
              inner.map((one) => ({ ...one, pane: { ...one.pane, background: [0, 0, 0, 0] } })),
            ),
          ).placements,
          bounds,
        ).filter(({ pane }) => pane === 0);
        expect(own.reduce((sum, { to }) => sum + area(to), 0)).toBe(area(bounds));
        expect(own.every(({ from }) => contains(rect(0, 0, 400, 400), from))).toBe(true);
      }),
      { seed: 11, numRuns: 300 },
    );
  });

  test('a part needs only its own rows of a panel, and of the app only what is beside the panel', () => {
    const app = paneOf(0, 1000, 800, [within(paneOf(1, 800, 9000), rect(200, 60, 800, 700))]);
    const sizing = { basis: 'device', maxLongSide: 1600, maxSide: 16384 };
    const order = { subject: { kind: 'page', part: 2 }, sizing, dpr: 1, tile: app.size, fromRight: false };
    const plan = planPicture(order, app, rect(0, 0, 1e9, 1e9));
    expect([plan.bounds, plan.parts]).toEqual([rect(0, 1536, 1000, 1600), 6]);
    expect([shareOf(plan, 1).area, shareOf(plan, 0).area]).toEqual([rect(0, 1476, 800, 1600), rect(0, 60, 1000, 700)]);
  });
});

describe('the stitcher', () => {
  /** A tile whose grab has the colour `at(x, y)`. */
  async function tileOf(width, height, at, rest) {
    const data = Buffer.from(
      Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width))).flat(),
    );
    const png = await sharp(data, { raw: { width, height, channels: 3 } })
      .png()
      .toBuffer();
    return {
      image: png.toString('base64'),
      viewport: { width, height },
      pane: 0,
      origin: { x: 0, y: 0 },
      shrink: 1,
      progress: 1,
      ...rest,
    };
  }
  const pixel = ({ data, width, channels }, x, y) => [
    ...data.subarray((y * width + x) * channels, (y * width + x + 1) * channels),
  ];
  const alone = (bounds, shrink = 1) => ({ bounds, shrink, placements: [{ pane: 0, from: bounds, to: bounds }] });

  test('every row lands in its place, and a later tile covers an earlier one', async () => {
    const stitcher = new Stitcher(3);
    stitcher.add(
      await tileOf(4, 60, (_, y) => (y < 50 ? [y, 0, 0] : BLUE), {
        patches: [{ from: rect(0, 0, 4, 60), to: rect(0, 0, 4, 60) }],
      }),
    );
    stitcher.add(
      await tileOf(4, 60, (_, y) => [y + 40, 0, 0], {
        patches: [{ from: rect(0, 10, 4, 50), to: rect(0, 50, 4, 50) }],
      }),
    );
    const picture = await stitcher.finish(alone(rect(0, 0, 4, 100)));
    for (let y = 0; y < 100; y++) expect(pixel(picture, 2, y)).toEqual([y, 0, 0]);
  });

  test('tiles leave no seam when the page grows and the picture shrinks further', async () => {
    const stitcher = new Stitcher(3);
    for (const [index, shrink] of [0.9, 0.53, 0.37].entries()) {
      const patches = [{ from: rect(0, 0, 30, 47), to: rect(0, index * 47, 30, 47) }];
      stitcher.add(await tileOf(30, 47, () => GREEN, { patches, shrink }));
    }
    const picture = await stitcher.finish(alone(rect(0, 0, 30, 141), 0.37));
    expect([picture.width, picture.height]).toEqual([11, 52]);
    for (let y = 0; y < 52; y++) expect(pixel(picture, 10, y)).toEqual(GREEN);
  });

  test('a scrollbar does not bleed in from a grab at a lower density', async () => {
    const stitcher = new Stitcher(3);
    const rest = {
      viewport: { width: 100, height: 40 },
      patches: [{ from: rect(0, 0, 90, 40), to: rect(0, 0, 90, 40) }],
      shrink: 0.25,
    };
    stitcher.add(await tileOf(25, 10, (x) => (x < 22 ? GREEN : RED), rest));
    const picture = await stitcher.finish(alone(rect(0, 0, 90, 40), 0.25));
    expect(pixel(picture, picture.width - 1, 5)).toEqual(GREEN);
  });

  test('a sidebar is made longer without its text, and a short pane with its background', async () => {
    const short = { ...paneOf(1, 10, 30), background: [0, 0, 0, 0] };
    const app = paneOf(0, 30, 20, [within(short, rect(10, 0, 10, 20)), within(paneOf(2, 10, 50), rect(20, 0, 10, 20))]);
    const stitcher = new Stitcher(3);
    for (const [pane, { width, height }, at] of [
      [0, app.size, (_, y) => (y === 3 ? RED : BLUE)],
      [1, short.size, () => RED],
      [2, { width: 10, height: 50 }, () => GREEN],
    ]) {
      const all = rect(0, 0, width, height);
      stitcher.add(await tileOf(width, height, at, { pane, patches: [{ from: all, to: all }] }));
    }
    const picture = await stitcher.finish({ bounds: rect(0, 0, 30, 50), shrink: 1, ...layOutPanes(app) });
    const row = (y) => [5, 15, 25].map((x) => pixel(picture, x, y));
    expect([row(3), row(23), row(49)]).toEqual([
      [RED, RED, GREEN],
      [BLUE, RED, GREEN],
      [BLUE, WHITE, GREEN],
    ]);
  });

  test.each([
    [3, 1],
    [4, 1],
    [3, 0.6],
  ])('a picture too large to hold decoded has the same pixels: %i channels, shrunk to %d', async (channels, shrink) => {
    const short = { ...paneOf(1, 10, 30), background: [0, 0, 200, 128] };
    const app = paneOf(0, 30, 20, [within(short, rect(10, 0, 10, 20)), within(paneOf(2, 25, 53), rect(20, 0, 10, 15))]);
    const layout = layOutPanes(app);
    const [whole, banded] = [new Stitcher(channels), new Stitcher(channels, 1500)];
    for (const [pane, { width, height }] of [app.size, short.size, { width: 25, height: 53 }].entries()) {
      const all = rect(0, 0, width, height);
      const tile = await tileOf(width, height, (x, y) => [x * 8, y * 4, pane * 100], {
        pane,
        shrink,
        patches: [{ from: all, to: all }],
      });
      for (const stitcher of [whole, banded]) stitcher.add(tile);
    }
    const order = { ...layout, bounds: { x: 0, y: 0, ...layout.size }, shrink };
    const [expected, picture] = [await whole.finish(order), await banded.finish(order)];
    expect(picture.bands.length).toBeGreaterThan(2);
    const { bytes } = await encode(picture, picture, 'png', 100);
    expect((await sharp(bytes).raw().toBuffer()).equals(expected.data)).toBe(true);
  });

  test('a tile that cannot be decoded fails the picture', async () => {
    const stitcher = new Stitcher(3);
    stitcher.add({ ...(await tileOf(1, 1, () => RED, { patches: [] })), image: 'AAAA' });
    await expect(stitcher.finish(alone(rect(0, 0, 1, 1)))).rejects.toThrow();
  });
});
