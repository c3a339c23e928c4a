import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_TILES, partsOf, Sweep, withinLimits } from '../../extension/background/capture/tile-plan.ts';
import { MAX_SIDE } from '../../native-host/tools/picture.ts';
import { area, bottom, contains, intersect, isEmpty, overlaps, right, snapped } from '../../protocol/model/geometry.ts';
import { shrinkFor, shrunk } from '../../protocol/model/sizing.ts';

fc.configureGlobal({ seed: 48, numRuns: 500 });

const whole = (min, max) => fc.integer({ min, max });
const size = (min, width, height = width) => fc.record({ width: whole(min, width), height: whole(min, height) });
const rect = (max) => fc.record({ x: whole(0, max), y: whole(0, max), width: whole(1, max), height: whole(1, max) });
const dpr = fc.constantFrom(0.67, 1, 1.25, 1.5, 2, 2.5, 3.2);
const clamp = (value, min, max) => Math.max(min, Math.min(max, value));

function expectExactCover(rects, target) {
  expect(rects.every((one) => contains(target, one))).toBe(true);
  expect(rects.some((one, i) => rects.slice(i + 1).some((other) => overlaps(one, other)))).toBe(false);
  expect(rects.reduce((sum, one) => sum + area(one), 0)).toBe(area(target));
}

test('a sweep covers its area once, though scrolling stops short and the window changes', () => {
  const stops = fc.array(fc.record({ window: size(300, 900), short: whole(0, 3) }), { minLength: 1 });
  fc.assert(
    fc.property(rect(2500), size(0, 900), stops, fc.boolean(), (target, margin, script, fromRight) => {
      const page = { width: right(target) + margin.width, height: bottom(target) + margin.height };
      const sweep = new Sweep(target, fromRight);
      const taken = [];
      for (let i = 0; !isEmpty(sweep.wanted); i++) {
        const { window, short } = script[i % script.length];
        const { wanted, midRow } = sweep;
        // Within a row the window may only grow, so that no pixel is taken twice.
        const height = midRow ? Math.max(window.height, wanted.height + short) : window.height;
        const x = fromRight ? right(wanted) - window.width + short : wanted.x - short;
        const shown = {
          x: clamp(x, 0, page.width - window.width),
          y: clamp(wanted.y - short, 0, page.height - height),
          width: window.width,
          height,
        };
        expect(sweep.continues(shown)).toBe(true);
        const before = sweep.progress;
        taken.push(sweep.take(shown));
        expect(contains(shown, taken.at(-1)) && sweep.progress > before).toBe(true);
      }
      expectExactCover(taken, target);
      expect(sweep.progress).toBe(1);
    }),
  );
});

test('a row is covered without a hole when the window gets lower midway', () => {
  const sweep = new Sweep({ x: 0, y: 0, width: 200, height: 100 }, false);
  sweep.take({ x: 0, y: 0, width: 100, height: 100 });
  sweep.take({ x: 100, y: 0, width: 100, height: 60 });
  expect(sweep.wanted).toEqual({ x: 0, y: 60, width: 200, height: 40 });
});

test('a tile that leaves a gap does not continue a sweep', () => {
  fc.assert(
    fc.property(rect(500), whole(1, 50), (target, gap) => {
      expect(new Sweep(target, false).continues({ ...target, y: target.y + gap })).toBe(false);
    }),
  );
});

test('the limits keep a picture to 48 tiles and the longest side, and cut only when they must', () => {
  fc.assert(
    fc.property(
      size(1, 70_000),
      size(200, 3000),
      whole(1, 40_000),
      fc.boolean(),
      (page, tile, maxLongSide, fromRight) => {
        const wanted = { x: 0, y: 0, ...page };
        const sizing = { basis: 'device', maxLongSide, maxSide: MAX_SIDE };
        const tiles = ({ width, height }) => Math.ceil(width / tile.width) * Math.ceil(height / tile.height);
        const longest = (one) => Math.max(...Object.values(shrunk(one, shrinkFor(one, 1, sizing))));
        const kept = withinLimits(wanted, tile, sizing, fromRight);
        expect(contains(wanted, kept) && !isEmpty(kept) && kept.y === 0).toBe(true);
        expect(tiles(kept)).toBeLessThanOrEqual(MAX_TILES);
        expect(longest(kept)).toBeLessThanOrEqual(Math.min(MAX_SIDE, maxLongSide));
        if (tiles(wanted) <= MAX_TILES && longest(wanted) <= MAX_SIDE) expect(kept).toEqual(wanted);
      },
    ),
  );
});

test('parts are readable, and any line of text is whole in one of them', () => {
  const spot = fc.record({
    x: fc.double({ min: 0, max: 1, noNaN: true }),
    y: fc.double({ min: 0, max: 1, noNaN: true }),
  });
  fc.assert(
    fc.property(size(100, 9000, 90_000), dpr, fc.boolean(), spot, (page, ratio, fromRight, at) => {
      const parts = partsOf(page, ratio, fromRight);
      const line = intersect(
        { x: at.x * (page.width - 1), y: at.y * (page.height - 1), width: 60 * ratio, height: 60 * ratio },
        { x: 0, y: 0, ...page },
      );
      expect(parts.some((part) => contains(part, snapped(line, 1)))).toBe(true);
      for (const part of parts) {
        expect(shrinkFor(part, ratio, { basis: 'device', maxLongSide: 1600 }) * ratio).toBeGreaterThan(0.62);
      }
    }),
  );
});

test('neighbours still meet after shrinking', () => {
  fc.assert(
    fc.property(rect(9000), whole(1, 900), fc.double({ min: 0.01, max: 1, noNaN: true }), (upper, height, shrink) => {
      expect(snapped({ ...upper, y: bottom(upper), height }, shrink).y).toBe(bottom(snapped(upper, shrink)));
    }),
  );
});
