// How an element was drawn in one tile, and how it differs from that now.
import { moved, type Point, type Rect } from '../../../protocol/model/geometry.ts';
import type { Styles } from '../dom/overrides.ts';
import { boxOf } from '../dom/scrollers.ts';

const TRANSFORMS = ['transform', 'translate', 'scale', 'rotate'];
const PLACEMENT = [...TRANSFORMS, 'top', 'left', 'margin-top'];
const FADING = ['opacity', 'visibility', 'filter', 'clip-path'];
const BACKGROUND = ['background-position'];
const PROPERTIES = [...PLACEMENT, ...FADING, ...BACKGROUND, 'background-color'];

export interface Appearance {
  /** From the subject's corner. */
  box: Rect;
  styles: Styles;
  /** Its text and its first picture. A virtual list gives a row other content as it moves it. */
  content: string;
}

/** Each of the first three has the earlier values of the properties that differ. */
export interface Difference {
  /** Empty unless the element has another place in the picture. */
  placement: Styles;
  /** Empty unless the element has become more or less visible. */
  fading: Styles;
  background: Styles;
  hasAppeared: boolean;
  isRecoloured: boolean;
}

export function appearanceOf(element: Element, corner: Point): Appearance {
  const style = getComputedStyle(element);
  return {
    box: moved(boxOf(element), -corner.x, -corner.y),
    styles: Object.fromEntries(PROPERTIES.map((property) => [property, style.getPropertyValue(property)])),
    content: element.textContent?.trim() + (element.querySelector('img')?.src ?? ''),
  };
}

/** From 0 for an element that cannot be seen, to 1. */
export const visibilityOf = ({ styles }: Appearance): number =>
  styles.visibility === 'visible' ? Number(styles.opacity) : 0;

/** All that an entrance may change. */
export const entranceStyles = ({ styles }: Appearance): Styles =>
  Object.fromEntries(Object.entries(styles).filter(([name]) => [...TRANSFORMS, ...FADING].includes(name)));

export function differenceOf(before: Appearance, now: Appearance): Difference {
  const earlier = (properties: string[]): Styles =>
    Object.fromEntries(
      Object.entries(before.styles).filter(([name, value]) => properties.includes(name) && value !== now.styles[name]),
    );
  // A smooth-scroll library moves the page by a transform, and the page keeps its place in the picture all the same.
  const isDisplaced = (['x', 'y', 'width', 'height'] as const).some(
    (measure) => Math.abs(before.box[measure] - now.box[measure]) >= 1,
  );
  return {
    placement: isDisplaced ? earlier(PLACEMENT) : {},
    fading: visibilityOf(before) === visibilityOf(now) ? {} : earlier(FADING),
    background: earlier(BACKGROUND),
    hasAppeared: visibilityOf(now) > visibilityOf(before),
    isRecoloured: before.styles['background-color'] !== now.styles['background-color'],
  };
}
