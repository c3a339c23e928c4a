// Takes every pane of a picture in turn. tile-loop.ts has the overview.
import type { Stitched, Tile } from '../../../protocol/calls/capture.ts';
import { between, isEmpty, overlaps, snapped } from '../../../protocol/model/geometry.ts';
import { shrinkFor } from '../../../protocol/model/sizing.ts';
import type { Report, View } from '../../messages/capture-calls.ts';
import { type Pane, sweepOrder } from './pane-tree.ts';
import { type PicturePlan, planPicture, shareOf } from './picture-plan.ts';
import { TileGrabber } from './tile-grabber.ts';
import { type Capture, TileLoop } from './tile-loop.ts';
import { WARNINGS } from './warnings.ts';

const FAR = 1e9;

/** `opening` is the report of the root pane at rest at its start, if it stands there. */
export async function sweepPanes(
  parts: Omit<Capture, 'grabber' | 'plan'>,
  root: Pane,
  view: View,
  opening: Report | undefined,
): Promise<Pick<Stitched, 'bounds' | 'shrink' | 'placements' | 'truncated' | 'parts'>> {
  const { request, dpr, frames, warnings } = parts;
  const { subject, sizing } = request;
  const panes = sweepOrder(root);
  const tile = snapped({ x: 0, y: 0, ...view.client }, dpr);
  const order = { subject, sizing, dpr, tile, fromRight: panes.some(({ fromRight }) => fromRight) };
  const plan = (): PicturePlan => planPicture(order, root, between(root.extent.reach.x, root.extent.reach.y, FAR, FAR));
  const atFirst = plan();
  const grabber = new TileGrabber(parts);

  // Tiles that were shrunk for a longer page cannot be made larger again.
  let shrink = 1;
  for (const [index, pane] of panes.entries()) {
    const send = (tile: Tile): void => {
      shrink = Math.min(shrink, tile.shrink);
      parts.send({ ...tile, shrink, progress: (index + tile.progress) / panes.length });
    };
    const capture = { ...parts, grabber, plan, send };
    if (panes.length === 1) await new TileLoop(capture, pane).run(opening);
    else if (!isEmpty(shareOf(plan(), pane.id).area)) {
      await frames.prepare(pane.chain, pane.footers);
      await new TileLoop(capture, pane).run();
      // The other panes are to show the page as it is before any scrolling.
      if (index < panes.length - 1) await frames.home();
    }
  }

  const final = plan();
  const leftOut = panes.flatMap((pane) =>
    pane.leftOut.filter(({ box }) => overlaps(box, shareOf(final, pane.id).area)),
  );
  const cuts = [...panes.flatMap(({ extent }) => [...extent.cuts]), ...(final.limited ? [WARNINGS.limit] : [])];
  for (const warning of [...cuts, ...WARNINGS.leftOut(leftOut)]) warnings.add(warning);
  shrink = Math.min(shrink, shrinkFor(final.bounds, dpr, sizing));
  const wasSlow = cuts.includes(WARNINGS.slow);
  const isUnreadable = shrink * dpr < 0.5 || final.limited || wasSlow;
  const tellParts = subject.kind === 'page' && (subject.part !== undefined || isUnreadable);
  return {
    bounds: final.bounds,
    shrink,
    placements: final.placements,
    truncated: cuts.length > 0,
    parts: tellParts ? Math.max(final.parts, wasSlow ? atFirst.parts : 0) : undefined,
  };
}
