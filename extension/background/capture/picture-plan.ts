import type { Placement, Subject } from '../../../protocol/calls/capture.ts';
import {
  intersect,
  isEmpty,
  type Point,
  type Rect,
  type Size,
  snapped,
  union,
} from '../../../protocol/model/geometry.ts';
import type { Sizing } from '../../../protocol/model/sizing.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { layOutPanes, type PaneShape, placementsWithin } from './pane-layout.ts';
import { partsOf, withinLimits } from './tile-plan.ts';

/** What was asked for, and of what kind of window. */
export interface Order {
  subject: Subject;
  sizing: Sizing;
  dpr: number;
  /** The viewport, in device pixels. */
  tile: Size;
  fromRight: boolean;
}

/** What a picture covers and is made of, in device pixels, going by the sizes that its panes have now. */
export interface PicturePlan {
  /** The picture, in the page with every pane at full size. */
  bounds: Rect;
  placements: Placement[];
  parts: number;
  /** Whether the limits on a picture's size cut it. */
  limited: boolean;
}

function wantedOf({ subject, dpr }: Order, page: Rect, parts: Rect[]): Rect {
  if (subject.kind === 'clip') {
    const wanted = intersect(snapped(subject.clip, dpr), page);
    const size = `${Math.round(page.width / dpr)} by ${Math.round(page.height / dpr)}`;
    if (isEmpty(wanted))
      throw new TabshotError('INVALID_INPUT', `clip lies outside the page, which is ${size} CSS pixels.`);
    return wanted;
  }
  const wanted = subject.kind === 'page' && subject.part ? parts[subject.part - 1] : page;
  if (!wanted) throw new TabshotError('INVALID_INPUT', `part is too high: the page has ${parts.length}.`);
  return wanted;
}

/** `reach` is the part of the page that is still to be had, when some of it has proved out of reach. */
export function planPicture(order: Order, root: PaneShape, reach: Rect): PicturePlan {
  const { subject, sizing, dpr, tile, fromRight } = order;
  const { size, placements } = layOutPanes(root);
  const parts = subject.kind === 'page' ? partsOf(size, dpr, fromRight) : [];
  const wanted = intersect(wantedOf(order, { x: 0, y: 0, ...size }, parts), reach);
  const bounds = withinLimits(wanted, tile, sizing, fromRight);
  return {
    bounds,
    placements: placementsWithin(placements, bounds),
    parts: parts.length,
    limited: bounds.width < wanted.width || bounds.height < wanted.height,
  };
}

/** The part of a pane that the picture needs, and where the picture's corner lies in that pane. */
export function shareOf({ placements, bounds }: PicturePlan, id: number): { area: Rect; origin: Point } {
  const own = placements.flatMap((placement) => ('pane' in placement && placement.pane === id ? [placement] : []));
  const [first] = own;
  if (!first) return { area: { x: 0, y: 0, width: 0, height: 0 }, origin: bounds };
  return {
    area: own.map(({ from }) => from).reduce(union),
    origin: { x: bounds.x + first.from.x - first.to.x, y: bounds.y + first.from.y - first.to.y },
  };
}
