// A page that scrolls, for the tile loop to capture without a browser.
import { Extent } from '../../extension/background/capture/extent.ts';
import { planPicture } from '../../extension/background/capture/picture-plan.ts';
import { TileLoop } from '../../extension/background/capture/tile-loop.ts';
import { between, bottom, moved, right, snapped } from '../../protocol/model/geometry.ts';

const SCROLLBAR = 5;
const SIZING = { basis: 'device', maxLongSide: Infinity, maxSide: 16_384 };
const FAR = 1e9;

const clamp = (value, min, max) => Math.max(min, Math.min(max, value));

/** Sizes are in CSS pixels. A test gives the page its behaviour by replacing the methods at the top. */
class SimulatedPage {
  /** Where the page stops when it is sent to `y`. */
  stopFor = (y) => y;
  /** The page's answer to a scroll, which the settler waits for. It may give fields for the report. */
  onSettle = () => {};
  onShot = () => {};

  window = { width: 40, height: 100 };
  width = 40;
  height = 350;
  dpr = 1;
  fromRight = false;
  /** The heights of a header and a footer that are fixed to the window. */
  header = 0;
  footer = 0;
  /** Rows that do not look as they should, as `{ name, y, height }`. */
  flaws = [];
  /** A flaw that a script has made, and that `hold` takes back. */
  scripted = undefined;
  outOfTime = false;

  scroll = { x: 0, y: 0 };
  scrolls = 0;
  shots = [];
  #pinsShown = { header: true, footer: false };

  /** Browsers scroll by whole device pixels. */
  scrollTo({ x = this.scroll.x, y = this.scroll.y }) {
    const within = (value, max) => Math.round(clamp(value, 0, Math.max(0, max)) * this.dpr) / this.dpr;
    this.scroll = { x: within(x, this.width - this.window.width), y: within(y, this.height - this.window.height) };
  }

  /** Rows of the page, as a box in the viewport. */
  boxOf({ y, height }) {
    return moved({ x: 0, y, width: this.width, height }, -this.scroll.x, -this.scroll.y);
  }

  get view() {
    const { width, height } = this.window;
    return {
      box: this.boxOf({ y: 0, height: this.height }),
      window: { x: 0, y: 0, width, height },
      viewport: { width: width + SCROLLBAR, height: height + SCROLLBAR },
      scroll: this.scroll,
    };
  }

  get report() {
    const pinned = this.header && this.#pinsShown.header ? [{ ...this.view.window, height: this.header }] : [];
    return { view: this.view, reacted: this.scripted !== undefined, changed: [], waiting: [], pinned };
  }

  aim({ want, fit, fromRight, first }) {
    const { width, height } = this.window;
    const spare = Math.max(0, height - want.height);
    const shows = want.y >= this.scroll.y && bottom(want) <= this.scroll.y + height;
    const y = fit === 'center' && shows ? this.scroll.y : this.stopFor(want.y - (fit === 'end' ? spare : spare / 2));
    this.scrollTo({ x: fromRight ? right(want) - width : want.x, y });
    this.scrolls++;
    this.#pinsShown = { header: first, footer: false };
    return this.view;
  }

  hold() {
    const held = this.scripted !== undefined;
    this.scripted = undefined;
    return { held };
  }

  showFooters() {
    this.#pinsShown.footer = true;
    return this.footer ? this.window.height - this.footer : undefined;
  }

  /** Gives the shot's number. A shot has its place in the page, and what covers the page there, in device pixels. */
  shoot() {
    this.onShot();
    const { window, box } = this.view;
    const covers = [
      ['header', this.#pinsShown.header && { ...window, height: this.header }],
      ['footer', this.#pinsShown.footer && { ...window, y: window.height - this.footer, height: this.footer }],
      ...[...this.flaws, this.scripted].filter(Boolean).map((flaw) => [flaw.name, this.boxOf(flaw)]),
    ];
    const shot = {
      box: snapped(box, this.dpr),
      window: snapped(window, this.dpr),
      covers: covers.filter(([, rect]) => rect).map(([name, rect]) => ({ name, ...snapped(rect, this.dpr) })),
    };
    return `${this.shots.push(shot) - 1}`;
  }
}

/** What a shot has at `from`, for a picture that wants the page's pixel `to` there. */
function pixelOf({ box, window, covers }, from, to) {
  const has = (rect) => from.x >= rect.x && from.x < right(rect) && from.y >= rect.y && from.y < bottom(rect);
  if (!has(window) || !has(box)) return 'outside';
  return covers.find(has)?.name ?? (from.x - box.x === to.x && from.y - box.y === to.y ? 'page' : 'misplaced');
}

/** The stitched picture from the top down, as `[what, rows]`. Where all is well, that is 'page' for every row. */
function rowsOf(bounds, tiles, shots) {
  const patches = tiles.flatMap(({ image, patches }) => patches.map((patch) => ({ ...patch, shot: shots[image] })));
  const runs = [];
  for (let y = bounds.y; y < bottom(bounds); y++) {
    const inRow = patches.filter(({ to }) => y >= to.y && y < bottom(to));
    const found = new Set();
    for (let x = bounds.x; x < right(bounds); x++) {
      const { from, to, shot } = inRow.findLast(({ to }) => x >= to.x && x < right(to)) ?? {};
      found.add(shot ? pixelOf(shot, { x: from.x + x - to.x, y: from.y + y - to.y }, { x, y }) : 'hole');
    }
    const what = [...found].join(' and ');
    if (runs.at(-1)?.[0] === what) runs.at(-1)[1]++;
    else runs.push([what, 1]);
  }
  return runs;
}

/** Runs the real loop over a page with these fields. `this` is the page in the methods among them. */
export async function capture(fields = {}, subject = { kind: 'page' }) {
  const page = Object.assign(new SimulatedPage(), fields);
  const { dpr, fromRight } = page;
  const home = async () => page.scrollTo({ x: fromRight ? FAR : 0, y: 0 });
  await home();
  const extent = new Extent(snapped(page.view.box, dpr), dpr);
  const pane = {
    id: 0,
    inner: [],
    fromRight,
    extent,
    get size() {
      return extent.size;
    },
  };
  const order = { subject, sizing: SIZING, dpr, tile: snapped(page.view.window, dpr), fromRight };
  const plan = () => planPicture(order, pane, between(extent.reach.x, extent.reach.y, FAR, FAR));
  const tiles = [];
  const warnings = new Set();
  const parts = {
    request: { subject, sizing: SIZING, format: 'png', quality: 100 },
    dpr,
    plan,
    warnings,
    send: (tile) => tiles.push(tile),
    frames: {
      keepsOrder: true,
      home,
      async aim(aim) {
        // A loop that never ends would not let the test's own time limit fire.
        if (page.scrolls > 1000) throw new Error('The loop does not end.');
        return page.aim(aim);
      },
      report: async () => page.report,
      hold: async () => [page.hold()],
      showFooters: async () => page.showFooters(),
    },
    settler: {
      async settle() {
        const news = page.onSettle();
        return { ...page.report, ...news };
      },
      get outOfTime() {
        return page.outOfTime;
      },
    },
    grabber: { scrolled() {}, grab: async () => ({ image: page.shoot(), report: page.report }) },
  };
  await new TileLoop(parts, pane).run(page.report);
  const { bounds } = plan();
  return { page, tiles, bounds, rows: rowsOf(bounds, tiles, page.shots), warnings: [...warnings, ...extent.cuts] };
}
