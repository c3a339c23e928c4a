import { overlaps } from '../../../protocol/model/geometry.ts';
import { boxOf } from '../dom/scrollers.ts';
import { ancestorsOf, parentOf } from '../dom/tree.ts';
import type { Stop } from './script-effects.ts';

/** Of the window's width and height. A header or a sidebar that marks the reader's place is smaller. */
const LEAST_SHARE = 0.4;

/**
 * Whether `changed` is pictured already, and lies in a section that the page would now keep on screen. Such a section
 * slides sideways or tells a story as the reader scrolls, and the picture can have only one of its states.
 */
export function changesWhilePinned(
  changed: Element,
  { box, window, want }: Stop,
  isPinned: (section: Element, changed: Element) => boolean,
): boolean {
  // A script restyles a section to pin it. Only a fixed slide with text counts for its own changes.
  const isSlide = getComputedStyle(changed).position === 'fixed' && changed.textContent?.trim();
  return [...(isSlide ? [changed] : []), ...ancestorsOf(changed)].some((section) => {
    if (!isPinned(section, changed)) return false;
    const { width, height } = boxOf(section);
    const isLarge = width > window.width * LEAST_SHARE && height > window.height * LEAST_SHARE;
    const isPictured = getComputedStyle(section).position === 'fixed' ? want.y > 0 : boxOf(changed).y - box.y < want.y;
    const track = boxOf(parentOf(section) ?? section);
    return isLarge && height < window.height * 1.2 && isPictured && overlaps(track, window);
  });
}
