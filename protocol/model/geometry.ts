export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Rect extends Point, Size {}

export const right = (rect: Rect): number => rect.x + rect.width;
export const bottom = (rect: Rect): number => rect.y + rect.height;
export const area = (size: Size): number => size.width * size.height;
export const isEmpty = (size: Size): boolean => size.width <= 0 || size.height <= 0;

export function between(left: number, top: number, rightEdge: number, bottomEdge: number): Rect {
  return { x: left, y: top, width: Math.max(0, rightEdge - left), height: Math.max(0, bottomEdge - top) };
}

export function intersect(a: Rect, b: Rect): Rect {
  return between(Math.max(a.x, b.x), Math.max(a.y, b.y), Math.min(right(a), right(b)), Math.min(bottom(a), bottom(b)));
}

/** The smallest rectangle around both. */
export function union(a: Rect, b: Rect): Rect {
  return between(Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(right(a), right(b)), Math.max(bottom(a), bottom(b)));
}

export const overlaps = (a: Rect, b: Rect): boolean => !isEmpty(intersect(a, b));

export function contains(outer: Rect, inner: Rect): boolean {
  return inner.x >= outer.x && inner.y >= outer.y && right(inner) <= right(outer) && bottom(inner) <= bottom(outer);
}

export function moved(rect: Rect, x: number, y: number): Rect {
  return { x: rect.x + x, y: rect.y + y, width: rect.width, height: rect.height };
}

export function scaled(rect: Rect, factor: number): Rect {
  return { x: rect.x * factor, y: rect.y * factor, width: rect.width * factor, height: rect.height * factor };
}

/** Scales to whole pixels. Edges are rounded and sizes follow from them, so neighbours still meet. */
export function snapped(rect: Rect, factorX: number, factorY: number = factorX): Rect {
  return between(
    Math.round(rect.x * factorX),
    Math.round(rect.y * factorY),
    Math.round(right(rect) * factorX),
    Math.round(bottom(rect) * factorY),
  );
}

export const apart = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
