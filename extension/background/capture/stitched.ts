import type { CaptureRequest, Stitched, Subject, Tile } from '../../../protocol/calls/capture.ts';
import { contains, moved, type Rect, scaled, snapped } from '../../../protocol/model/geometry.ts';
import { shrinkFor } from '../../../protocol/model/sizing.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { tileSettler } from '../settle/tiles.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { infoOf } from '../tabs/tabs.ts';
import { FrameChain } from './frame-chain.ts';
import { layersOf } from './layers.ts';
import { TileLoop } from './tile-loop.ts';
import { grabViewport } from './viewport.ts';

type Request = CaptureRequest & { subject: Subject };

/** A clip that is on screen is cut from the viewport as the user sees it, with no scrolling. */
async function clipOnScreen(
  connection: TabConnection,
  request: Request,
  clip: Rect,
  send: (tile: Tile) => void,
): Promise<Stitched> {
  const sizing = { ...request.sizing, maxLongSide: Infinity };
  const { image, region, ...taken } = await grabViewport(connection, { ...request, quality: 100, sizing });
  const bounds = snapped(clip, taken.dpr);
  const viewport = snapped(region, taken.dpr);
  const from = moved(bounds, -viewport.x, -viewport.y);
  if (!contains(viewport, bounds))
    throw new TabshotError('PAGE_CHANGED', 'The page scrolled during the capture. Try again.');
  const shrink = shrinkFor(bounds, taken.dpr, request.sizing);
  send({ image, viewport, patches: [{ from, to: bounds }], bounds, shrink, progress: 1 });
  return { ...taken, region: scaled(bounds, 1 / taken.dpr), bounds, shrink, truncated: false };
}

/** Captures a page, a clip or an element, sending each tile as it is taken. */
export async function grabTiles(
  connection: TabConnection,
  request: Request,
  send: (tile: Tile) => void,
): Promise<Stitched> {
  const { subject } = request;
  const page = await (await connection.link()).call('readPageState', null);
  const { dpr } = page;
  if (page.embedded) throw new TabshotError('CAPTURE_UNSUPPORTED', 'A PDF can be captured only as a viewport.');
  if (Math.abs(page.magnified - 1) > 0.001) {
    throw new TabshotError(
      'CAPTURE_UNSUPPORTED',
      'The page is pinch-zoomed, so only its viewport can be captured. Ask the user to zoom out.',
    );
  }
  if (subject.kind === 'clip' && contains({ ...page.region, ...page.client }, subject.clip)) {
    return clipOnScreen(connection, request, subject.clip, send);
  }
  const warnings = new Set<string>();
  const inDocument = subject.kind === 'clip' && contains({ x: 0, y: 0, ...page.content }, subject.clip);
  const layers = await layersOf(connection, subject, inDocument, warnings);
  const whole = subject.kind !== 'element';
  const frames = new FrameChain(layers);
  const prepared = await frames.prepare(connection, whole);
  const settler = tileSettler(connection, { page: frames, hidden: page.hidden, warnings });
  const inPanel = whole && layers[0]?.subject.kind !== 'document';
  const result = await new TileLoop({
    request,
    dpr,
    inPanel,
    frames,
    connection,
    settler,
    warnings,
    send,
  }).run(prepared);
  // On every other way out, the closing of the port does this.
  await frames.restore();
  const corner = whole ? { x: 0, y: 0 } : moved(prepared.box, page.region.x, page.region.y);
  const region = moved(scaled(result.bounds, 1 / dpr), corner.x, corner.y);
  return {
    ...result,
    region,
    dpr,
    page: infoOf(connection.tab),
    via: connection.driver.via,
    warnings: [...warnings],
  };
}
