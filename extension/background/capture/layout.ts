import type { Subject } from '../../../protocol/calls/capture.ts';
import {
  between,
  bottom,
  intersect,
  isEmpty,
  moved,
  type Point,
  type Rect,
  right,
  type Size,
  snapped,
} from '../../../protocol/model/geometry.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { View } from '../../messages/capture-calls.ts';
import { pageSize, type Shell } from './panel-surroundings.ts';
import { partsOf } from './tile-plan.ts';

/** A view in whole device pixels. */
export interface Placement {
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

export function place(view: View, dpr: number): Placement {
  const box = snapped(view.box, dpr);
  const window = inward(view.window, dpr);
  return { box, window, shown: moved(intersect(box, window), -box.x, -box.y) };
}

export function shellOf(view: View, dpr: number): Shell {
  return {
    viewport: inward({ x: 0, y: 0, ...view.client }, dpr),
    hole: inward(view.window, dpr),
    outline: snapped(view.outline, dpr),
  };
}

/** What a picture is to cover, in device pixels of the page: for a panel, the page with the panel at full size. */
export interface Layout {
  wanted: Rect;
  /** Where the content that scrolls starts. */
  offset: Point;
  parts: number;
}

export function layOut(
  subject: Subject,
  content: Size,
  shell: Shell | undefined,
  dpr: number,
  fromRight: boolean,
): Layout {
  const { width, height } = shell ? pageSize(shell, content) : content;
  const page = { x: 0, y: 0, width, height };
  const offset = shell?.hole ?? page;
  const parts = subject.kind === 'page' ? partsOf({ width, height }, dpr, fromRight) : [];
  if (subject.kind === 'clip') {
    const wanted = intersect(snapped(subject.clip, dpr), page);
    const size = `${Math.round(width / dpr)} by ${Math.round(height / dpr)}`;
    if (isEmpty(wanted))
      throw new TabshotError('INVALID_INPUT', `clip lies outside the page, which is ${size} CSS pixels.`);
    return { wanted, offset, parts: 0 };
  }
  const wanted = subject.kind === 'page' && subject.part ? parts[subject.part - 1] : page;
  if (!wanted) throw new TabshotError('INVALID_INPUT', `part is too high: the page has ${parts.length}.`);
  return { wanted, offset, parts: parts.length };
}
