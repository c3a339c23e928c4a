// What a look's answer says of a page that did not come to rest.
import type { PageActivity, Pending } from '../../messages/settle-calls.ts';

export const NO_FRAMES =
  'Firefox does not render a window that is minimised or fully covered by others, or a frame from another site in a hidden tab, so content that waits to be seen may be missing.';
const UNANSWERED = 'A request of the page was still unanswered, so content may be missing. Look again later.';
export const OLD_PAGE =
  'The tab is waiting for another page, so this is the one that it is leaving. Use page_wait, or look again later.';
export const TARGET_MOVING = 'The target was still moving.';
export const TARGET_TRANSPARENT = 'The target was still transparent.';

const UNFINISHED: Partial<Record<Pending, string>> = {
  fonts: 'A web font had not arrived, so some text may be missing or in another font.',
  images: 'Some images had not loaded.',
  spinner:
    'The page still showed that it is busy loading (a spinner, aria-busy or the like). Use page_wait, or look again later.',
  canvas: 'A canvas was still being drawn, so a chart in it may not show its final values.',
  leaving: 'The page is set to send its visitor on to another page shortly. Look again later to see that one.',
};

/** Firefox alone has pages that are hidden while they render. */
const SLOWED: Partial<Record<Pending, string>> = {
  canvas:
    'Firefox slows the scripts of a tab that is behind or covered, and a canvas may not be drawn to its end. If it matters, put the tab in view.',
  timers:
    'Firefox slows the scripts of a tab that is behind or covered, and an image stayed blank. If it matters, put the tab in view.',
  animations:
    'Firefox slows the scripts of a tab that is behind or covered, and an animation had not ended. If it matters, put the tab in view.',
};

/** `outlasted` is what has just been given up on. Timers that never end and text that ticks are no fault. */
export function warningsFor(
  { unfinished, hidden }: Pick<PageActivity, 'unfinished' | 'hidden'>,
  outlasted: Pending[] = [],
): string[] {
  const kinds = [...unfinished, ...outlasted.filter((kind) => kind !== 'timers')];
  return kinds.flatMap((kind) => (hidden ? SLOWED[kind] : undefined) ?? UNFINISHED[kind] ?? []);
}

/** Whether the warning means that a snapshot, too, may lack something. */
export const concernsText = (warning: string): boolean =>
  [UNFINISHED.spinner, UNFINISHED.leaving, NO_FRAMES].includes(warning);

/** Warns of an unanswered request, unless a warning of the font or image that it is for says more. */
export function warnOfRequest(warnings: Set<string>): void {
  if (![UNFINISHED.fonts, UNFINISHED.images].some((warning) => warning && warnings.has(warning)))
    warnings.add(UNANSWERED);
}
