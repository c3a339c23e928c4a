import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { WARNINGS } from '../../extension/background/capture/warnings.ts';
import { capture } from './simulated-page.ts';

// The loop asks no driver, but one of its imports loads the drivers, which need a browser.
vi.mock('../../extension/background/current-driver.ts', () => ({ driver: {} }));

// Unless a test says otherwise, the window is 40 by 100 pixels, and the page 40 by 350.
const whole = (height) => ({ rows: [['page', height]], warnings: [] });
const cut = (height, warning) => ({ rows: [['page', height]], warnings: [warning] });
const STAYS_NOWHERE = { code: 'PAGE_CHANGED', message: expect.stringContaining('does not stay') };

describe('a page that holds still', () => {
  test('is taken with one shot for each window, and its progress rises to 1', async () => {
    const { page, tiles, ...picture } = await capture();
    expect(picture).toMatchObject(whole(350));
    expect([page.shots.length, page.scrolls]).toEqual([4, 3]);
    expect(tiles.map(({ progress }) => progress)).toEqual([100 / 350, 200 / 350, 300 / 350, 1]);
  });

  test.each([1.25, 1.5, 2.625])('has no seam at a pixel ratio of %s', async (dpr) => {
    expect(await capture({ dpr, height: 352, window: { width: 40, height: 101 } })).toMatchObject(whole(352 * dpr));
  });

  test.each([
    [false, 0],
    [true, 60],
  ])('is taken row by row from its start when it is wide (right to left: %s)', async (fromRight, firstX) => {
    const picture = await capture({ width: 100, fromRight });
    expect(picture).toMatchObject({ ...whole(350), bounds: { x: 0, width: 100 } });
    expect(picture.tiles[0].patches[0].to).toEqual({ x: firstX, y: 0, width: 40, height: 100 });
    expect(picture.tiles).toHaveLength(12);
  });

  test('gives just the clip that is asked for', async () => {
    const clip = { x: 30, y: 120, width: 50, height: 150 };
    expect(await capture({ width: 100 }, { kind: 'clip', clip })).toMatchObject({ ...whole(150), bounds: clip });
  });
});

describe('a page that changes its size', () => {
  const resizedAt = (scrolls, size) => ({
    onSettle() {
      if (this.scrolls !== scrolls) return;
      Object.assign(this, size);
      this.scrollTo(this.scroll);
    },
  });

  test.each([
    ['grows at its end', 3, 520],
    ['shrinks below the tiles so far', 1, 230],
    ['shrinks into the tiles so far', 3, 150],
  ])('has its last height when it %s', async (_, scrolls, height) => {
    expect(await capture(resizedAt(scrolls, { height }))).toMatchObject(whole(height));
  });

  test.each([0, 1])('has what it adds during its last shot, with %s pixels of its end out of reach', async (lost) => {
    const picture = await capture({
      stopFor(y) {
        return Math.min(y, this.height - 100 - lost);
      },
      onShot() {
        if (this.shots.length === 3) this.height = 520;
      },
    });
    expect(picture).toMatchObject(whole(520 - lost));
  });

  test('is cut after five refills if it never ends', async () => {
    const picture = await capture({
      onSettle() {
        if (this.scroll.y + 100 >= this.height) this.height += 200;
      },
    });
    expect(picture).toMatchObject(cut(350 + 5 * 200, WARNINGS.endless));
  });

  test('keeps the width of its first tile, with a warning', async () => {
    const picture = await capture(resizedAt(2, { width: 90 }));
    expect(picture).toMatchObject({ ...cut(350, WARNINGS.widened), bounds: { width: 40 } });
  });

  test('is whole though the window becomes lower during a shot', async () => {
    const picture = await capture({
      onShot() {
        if (this.shots.length === 1) this.window = { width: 40, height: 70 };
      },
    });
    expect(picture).toMatchObject(whole(350));
  });
});

describe('a scroller that does not stop where it is told', () => {
  test.each([
    ['stops short', (y) => y - 17],
    ['goes a pixel too far', (y) => y + 1],
    ['snaps back to a row', (y) => y - (y % 30)],
  ])('is whole when it %s', async (_, stopFor) => {
    expect(await capture({ stopFor: (y) => (y >= 250 ? y : stopFor(y)) })).toMatchObject(whole(350));
  });

  test('is cut, with a warning, where it will go no further', async () => {
    expect(await capture({ stopFor: (y) => Math.min(y, 130) })).toMatchObject(cut(230, WARNINGS.unreachable));
  });

  test('loses its last pixel without a warning, as browsers round the height', async () => {
    expect(await capture({ stopFor: (y) => Math.min(y, 249) })).toMatchObject(whole(349));
  });

  test('is refused if it snaps past rows, which would leave a hole', async () => {
    await expect(capture({ stopFor: (y) => Math.ceil(y / 120) * 120 })).rejects.toMatchObject(STAYS_NOWHERE);
  });
});

describe('a page that moves by itself', () => {
  const slipping = (by, when) => ({
    onShot() {
      if (when(this.shots.length)) this.scrollTo({ y: this.scroll.y - by });
    },
  });

  test('has the tile taken again that slipped during its shot', async () => {
    expect(await capture(slipping(20, (shots) => shots === 1))).toMatchObject(whole(350));
  });

  test('is taken with a warning if one tile keeps slipping a little', async () => {
    const { rows, warnings } = await capture(slipping(3, (shots) => shots >= 1 && shots <= 4));
    expect(rows).toEqual([
      ['page', 100],
      ['misplaced', 100],
      ['page', 150],
    ]);
    expect(warnings).toEqual([WARNINGS.moving]);
  });

  test('is refused if it keeps slipping by more than a line', async () => {
    await expect(capture(slipping(20, () => true))).rejects.toMatchObject(STAYS_NOWHERE);
  });

  test('is refused if it arrives at a clip and then scrolls on', async () => {
    const page = {
      onSettle() {
        this.scrollTo({ y: this.scroll.y + 30 });
      },
    };
    const clip = { x: 0, y: 120, width: 40, height: 150 };
    await expect(capture(page, { kind: 'clip', clip })).rejects.toMatchObject(STAYS_NOWHERE);
  });
});

describe('a tile is taken again', () => {
  /** A block that is a placeholder until the page has been scrolled once. */
  const late = (block, waited) => ({
    flaws: [{ name: 'placeholder', ...block }],
    onSettle() {
      if (this.scrolls !== 1) return;
      this.flaws = [];
      return { changed: [this.boxOf(block)], waited };
    },
  });

  test.each([
    ['loaded after its shot', { y: 20, height: 30 }, true],
    ['appeared at its bottom edge', { y: 80, height: 15 }, false],
    ['changed across its seam', { y: 25, height: 85 }, false],
  ])('for content that %s', async (_, block, waited) => {
    expect(await capture(late(block, waited))).toMatchObject(whole(350));
  });

  test('with the fixed header put back where the retake covers it', async () => {
    const { rows } = await capture({ ...late({ y: 20, height: 30 }, true), header: 15 });
    expect(rows).toEqual([
      ['header', 15],
      ['page', 335],
    ]);
  });

  test('at most once for content that never stops changing', async () => {
    const { page, ...picture } = await capture({
      onSettle() {
        return { changed: [{ x: 0, y: -30, width: 40, height: 20 }], waited: true };
      },
    });
    expect(picture).toMatchObject(whole(350));
    expect(page.shots.length).toBeLessThanOrEqual(2 * 4);
  });

  const MOVED = { name: 'moved', y: 120, height: 40 };

  test('when a script moves something during its shot', async () => {
    const picture = await capture({
      onShot() {
        if (this.shots.length === 1) this.scripted = MOVED;
      },
    });
    expect(picture).toMatchObject(whole(350));
  });

  test('but not when the script has moved it before the shot', async () => {
    let hasMoved = false;
    const { page, ...picture } = await capture({
      onSettle() {
        if (!hasMoved) this.scripted = MOVED;
        hasMoved = true;
      },
    });
    expect(picture).toMatchObject(whole(350));
    expect(page.shots).toHaveLength(4);
  });
});

test.each([350, 310, 300, 100])('a fixed footer is whole, and only at the end of %s rows', async (height) => {
  expect((await capture({ height, header: 15, footer: 30 })).rows).toEqual([
    ['header', 15],
    ['page', height - 45],
    ['footer', 30],
  ]);
});

describe('a capture that runs out of time', () => {
  const slowAfter = (shots) => ({
    onShot() {
      this.outOfTime = this.shots.length + 1 >= shots;
    },
  });

  test('ends with the tiles that it has', async () => {
    expect(await capture(slowAfter(2))).toMatchObject(cut(200, WARNINGS.slow));
  });

  test('still takes its first tile', async () => {
    expect(await capture({ outOfTime: true })).toMatchObject(cut(100, WARNINGS.slow));
  });

  test('finishes the row under way', async () => {
    expect(await capture({ ...slowAfter(4), width: 100 })).toMatchObject(cut(200, WARNINGS.slow));
  });
});

test('any page is whole, whatever its size, ratio and direction, though it stops short, slips and grows', async () => {
  const between = (min, max) => fc.integer({ min, max });
  const pages = fc.record({
    window: fc.record({ width: between(30, 50), height: between(60, 120) }),
    beyond: fc.record({ width: fc.oneof(fc.constant(0), between(0, 50)), height: between(0, 300) }),
    dpr: fc.constantFrom(0.67, 1, 1.1, 1.25, 1.5, 2, 2.625),
    fromRight: fc.boolean(),
    short: between(0, 20),
    slipsAt: fc.uniqueArray(between(0, 15), { maxLength: 2 }),
    growth: fc.record({ atScroll: between(1, 6), by: between(0, 150) }),
  });
  const isWhole = async ({ window, beyond, dpr, fromRight, short, slipsAt, growth }) => {
    const { page, bounds, rows, warnings } = await capture({
      window,
      width: window.width + beyond.width,
      height: window.height + beyond.height,
      dpr,
      fromRight,
      stopFor(y) {
        return this.scrolls % 2 ? y : y - short;
      },
      onSettle() {
        if (this.scrolls === growth.atScroll) this.height += growth.by;
      },
      onShot() {
        if (slipsAt.includes(this.shots.length)) this.scrollTo({ y: this.scroll.y + 7 });
      },
    });
    expect({ rows, warnings }).toEqual(whole(bounds.height));
    // Browsers round the size of content, so its last two CSS pixels can be out of reach. Its two edges round too.
    expect(Math.abs(bounds.width / dpr - page.width)).toBeLessThanOrEqual(2 + 2 / dpr);
    expect(Math.abs(bounds.height / dpr - page.height)).toBeLessThanOrEqual(2 + 2 / dpr);
  };
  await fc.assert(fc.asyncProperty(pages, isWhole), { seed: 20, numRuns: 200 });
});
