import { between, bottom, intersect, moved, type Rect, right, snapped } from '../../../protocol/model/geometry.ts';
import type { View } from '../../messages/capture-calls.ts';

/** A view in whole device pixels. */
export interface TileView {
  /** The subject in the viewport. */
  box: Rect;
  window: Rect;
  /** The part of the subject that shows, from the subject's corner. */
  shown: Rect;
}

/** Only pixels that lie wholly inside count, so a border or a scrollbar never leaks in. */
function inward(rect: Rect, dpr: number): Rect {
  const up = (edge: number): number => Math.ceil(edge * dpr - 0.3);
  const down = (edge: number): number => Math.floor(edge * dpr + 0.3);
  return between(up(rect.x), up(rect.y), down(right(rect)), down(bottom(rect)));
}

export function tileViewOf(view: View, dpr: number): TileView {
  const box = snapped(view.box, dpr);
  const window = inward(view.window, dpr);
  return { box, window, shown: moved(intersect(box, window), -box.x, -box.y) };
}
