import { hasStyles, type Overrides, type Styles } from '../dom/overrides.ts';

/**
 * These make an element one flat grey, whatever is painted in it and by whom. The border image lays an opaque ground
 * under the content, the filter takes away all contrast, and the clip cuts off what reaches further. None of them
 * touches the layout, the focus or the scroll offset, so the user can go on typing.
 */
const GREY: Styles = {
  'border-image-source': 'linear-gradient(rgb(0, 0, 0), rgb(0, 0, 0))',
  'border-image-slice': '1 fill',
  'border-image-width': '0',
  'border-image-outset': '2px',
  filter: 'contrast(0)',
  'clip-path': 'inset(0px)',
};

export interface Cover {
  /** False when the page has overruled it. */
  holds: () => boolean;
  undo: () => void;
}

/** `needed` must hold too, while `looks` may be overruled. */
export function cover(overrides: Overrides, element: Element, needed: Styles = {}, looks: Styles = {}): Cover {
  const styles = { ...GREY, ...needed };
  const undo = overrides.set(element, { ...looks, ...styles }, { check: Object.keys(styles) });
  return { holds: () => !element.checkVisibility() || hasStyles(element, styles), undo };
}
