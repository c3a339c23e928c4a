// Puts the menus and tooltips that were open into a full page, from a grab that was made before any scrolling.
// content/capture/open-popups.ts finds them, and says where they belong.

import type { CaptureRequest, Patch, Placement, Stitched } from '../../../protocol/calls/capture.ts';
import { moved, overlaps, type Size, snapped } from '../../../protocol/model/geometry.ts';
import type { PopupPlace } from '../../messages/capture-calls.ts';
import { WHOLE_PAGE_MS } from '../../messages/page-calls.ts';
import type { AdjustedTab } from './adjusted-tab.ts';
import { grab } from './grab.ts';
import { tileSpec } from './image-spec.ts';
import { placementsWithin } from './pane-layout.ts';
import { type Pane, sweepOrder } from './pane-tree.ts';
import type { Capture } from './tile-loop.ts';
import { WARNINGS } from './warnings.ts';

/** The popups are a pane of their own, whose coordinates are the picture's. */
const POPUP_PANE = -1;

interface PopupGrab {
  image: string;
  viewport: Size;
}

/** The screen as it stands, if a popup is open. */
export async function grabPopups(tab: AdjustedTab, request: CaptureRequest): Promise<PopupGrab | undefined> {
  const viewport = await (await tab.job.document()).call('findPopups', null, { ms: WHOLE_PAGE_MS });
  return viewport ? { viewport, image: (await grab(tab, () => tileSpec(request, 1))).image } : undefined;
}

/** A popup goes wherever the layout has put that part of its button's pane. */
function patchOf(place: PopupPlace, root: Pane, placements: Placement[], dpr: number): Patch[] {
  const subject = JSON.stringify(place.subject);
  const pane = sweepOrder(root).find(
    ({ chain }) => chain.length === 1 && JSON.stringify(chain[0]?.subject) === subject,
  );
  const from = snapped(place.from, dpr);
  const inPane = moved(
    from,
    Math.round((place.to.x - place.from.x) * dpr),
    Math.round((place.to.y - place.from.y) * dpr),
  );
  const under = placements
    .filter((one) => 'pane' in one)
    .find((one) => one.pane === pane?.id && !one.spread && overlaps(one.from, inPane));
  return under ? [{ from, to: moved(inPane, under.to.x - under.from.x, under.to.y - under.from.y) }] : [];
}

/** Sends the popups as one more tile, and gives the placements that lay them over the finished picture. */
export async function placePopups(
  { image, viewport }: PopupGrab,
  { tab, dpr, warnings, send }: Pick<Capture, 'tab' | 'dpr' | 'warnings' | 'send'>,
  root: Pane,
  { placements, bounds, shrink }: Pick<Stitched, 'placements' | 'bounds' | 'shrink'>,
): Promise<Placement[]> {
  const { places, closed } = await (await tab.job.document()).call('placePopups', null);
  if (closed) warnings.add(WARNINGS.popupClosed);
  const patches = places.flatMap((place) => patchOf(place, root, placements, dpr));
  const screen = snapped({ x: 0, y: 0, ...viewport }, dpr);
  send({ image, viewport: screen, pane: POPUP_PANE, patches, origin: bounds, shrink, progress: 1 });
  return placementsWithin(
    patches.map(({ to }) => ({ pane: POPUP_PANE, from: to, to })),
    bounds,
  );
}
