import type { LeftOut } from '../../messages/capture-calls.ts';

const LISTED = 3;

function named(boxes: LeftOut[]): string {
  const names = boxes.slice(0, LISTED).map(({ tag, ref }) => `${tag} [ref=${ref}]`);
  return names.join(', ') + (boxes.length > LISTED ? ` and ${boxes.length - LISTED} more` : '');
}

function leftOut(all: LeftOut[]): string[] {
  const widgets = all.filter(({ kind }) => kind === 'widget');
  const boxes = all.filter(({ kind }) => kind !== 'widget');
  return [
    boxes.length > 0 &&
      `Content is left out that scrolls inside ${named(boxes)}. For all of it, give that as target, with fullPage.`,
    widgets.length > 0 &&
      `Content is left out of ${named(widgets)}, which cuts it off or scrolls by a script of its own. It is shown as it is on screen.`,
  ].filter((warning) => warning !== false);
}

export const WARNINGS = {
  opaque: 'Firefox cannot leave out the white backdrop, so the image is not transparent.',
  limit: 'The picture was cut at the limit of 48 viewports or 16,384 px. Use fullPage with part to see the rest.',
  endless: 'The page keeps growing as it is scrolled, so the picture was cut.',
  widened: 'The page grew wider during the capture, so its side was cut. Capture it again.',
  unreachable: 'Part of the subject cannot be scrolled into view, so the picture was cut.',
  slow: 'The page was too slow to be captured in time, so the picture was cut. Use fullPage with part to see the rest.',
  overflows: 'Content is left out that sticks out of the element. Add fullPage for all of it.',
  behindDialog: 'The picture ends with the open dialog, and the rest of the page behind it is left out.',
  popupClosed: 'A menu or tooltip closed while the page was scrolled for the picture. Open it again to use it.',
  leftOut,
  moving: 'The page kept moving, so parts of the picture may not line up.',
  mismatched:
    'Part of the page changes its look as it is scrolled, so the picture shows it partly one way and partly another.',
  pinnedSection:
    'A section stays on screen and changes as the page is scrolled, such as one that slides sideways. The picture has only one of its states. For the others, use page_scroll and capture the viewport.',
  several: (count: number): string => `${count} elements match the target, and this is the first. Use nth for another.`,
} as const;
