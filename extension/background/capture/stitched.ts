import type { CaptureRequest, Stitched, Subject, Tile } from '../../../protocol/calls/capture.ts';
import { contains, moved, type Rect, scaled, snapped } from '../../../protocol/model/geometry.ts';
import { shrinkFor } from '../../../protocol/model/sizing.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { findAll, notFound } from '../job/find-target.ts';
import { pathTo } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';
import { tileSettler } from '../settle/tiles.ts';
import { infoOf } from '../tab-info.ts';
import type { AdjustedTab } from './adjusted-tab.ts';
import { type ChainStep, FrameChain } from './frame-chain.ts';
import { PaneTree } from './pane-tree.ts';
import { grabPopups, placePopups } from './popups.ts';
import { sweepPanes } from './sweep-panes.ts';
import { grabViewport } from './viewport.ts';
import { WARNINGS } from './warnings.ts';

type Request = CaptureRequest & { subject: Subject };

/** A clip that is on screen is cut from the viewport as the user sees it, with no scrolling. */
async function clipOnScreen(
  tab: AdjustedTab,
  request: Request,
  clip: Rect,
  send: (tile: Tile) => void,
): Promise<Stitched> {
  const sizing = { ...request.sizing, maxLongSide: Infinity };
  const { image, region, ...taken } = await grabViewport(tab, { ...request, quality: 100, sizing });
  const bounds = snapped(clip, taken.dpr);
  const viewport = snapped(region, taken.dpr);
  const from = moved(bounds, -viewport.x, -viewport.y);
  if (!contains(viewport, bounds))
    throw new TabshotError('PAGE_CHANGED', 'The page scrolled during the capture. Try again.');
  const shrink = shrinkFor(bounds, taken.dpr, request.sizing);
  send({ image, viewport, pane: 0, patches: [{ from, to: bounds }], origin: bounds, shrink, progress: 1 });
  const placements = [{ pane: 0, from: bounds, to: bounds }];
  return { ...taken, region: scaled(bounds, 1 / taken.dpr), bounds, shrink, placements, truncated: false };
}

/** The documents from the tab down to a subject. */
async function chainTo(job: Job, subject: Subject, warnings: Set<string>): Promise<ChainStep[]> {
  if (subject.kind !== 'element') return [{ document: await job.document(), subject: { kind: 'document' } }];
  const { target, whole, padding } = subject;
  const matches = await findAll(job, target);
  const match = matches[target.nth ?? 0];
  if (!match) throw notFound(target, matches.length);
  if (matches.length > 1 && target.nth === undefined) warnings.add(WARNINGS.several(matches.length));
  const around = (await pathTo(job, match.document)).map(
    ({ document, owner }): ChainStep => ({ document, subject: { kind: 'frame', ref: owner } }),
  );
  return [...around, { document: match.document, subject: { kind: 'element', ref: match.ref, whole, padding } }];
}

/** Captures a page, a clip or an element, sending each tile as it is taken. */
export async function grabTiles(tab: AdjustedTab, request: Request, send: (tile: Tile) => void): Promise<Stitched> {
  const { subject } = request;
  const { job } = tab;
  const page = await (await job.document()).call('readPageState', null);
  const { dpr } = page;
  if (page.embedded) throw new TabshotError('CAPTURE_UNSUPPORTED', 'A PDF can be captured only as a viewport.');
  if (Math.abs(page.magnified - 1) > 0.001) {
    throw new TabshotError(
      'CAPTURE_UNSUPPORTED',
      'The page is pinch-zoomed, so only its viewport can be captured. Ask the user to zoom out.',
    );
  }
  if (subject.kind === 'clip' && contains({ ...page.region, ...page.client }, subject.clip)) {
    return clipOnScreen(tab, request, subject.clip, send);
  }
  const warnings = new Set<string>();
  const chain = await chainTo(job, subject, warnings);
  const whole = subject.kind !== 'element';
  const popups = whole ? await grabPopups(tab, request) : undefined;
  const frames = new FrameChain(job);
  const prepared = await frames.prepare(chain, true);
  const settler = tileSettler(job, { page: frames, hidden: page.hidden, warnings });
  // A page is measured from its top, where headers are in their place.
  const opening = whole ? (await Promise.all([frames.home(), settler.settle()]))[1] : undefined;
  const view = opening?.view ?? prepared;
  const parts = { request, dpr, frames, job, tab, settler, warnings, send };
  const root = await new PaneTree(parts).measure(chain, view, true);
  const result = await sweepPanes(parts, root, view, opening);
  if (popups) result.placements.push(...(await placePopups(popups, parts, root, result)));
  // After an error or a cancellation, each document restores itself when the job ends.
  await frames.restore();
  const corner = whole ? { x: 0, y: 0 } : moved(prepared.box, page.region.x, page.region.y);
  const region = moved(scaled(result.bounds, 1 / dpr), corner.x, corner.y);
  return {
    ...result,
    region,
    dpr,
    page: infoOf(job.browserTab),
    via: job.driver.via,
    warnings: [...warnings],
  };
}
