// Whether the document is as its latest picture has it, as far as a script can tell. The browser tells of what it has
// drawn, but only some frames later, and later still on a busy machine.
import type { PictureState } from '../../messages/page-calls.ts';
import { animationsIn } from './running-animations.ts';
import { isDue, viewportRect } from './scrollers.ts';
import { allIn, type Root } from './tree.ts';

const OBSERVED = { subtree: true, childList: true, attributes: true, characterData: true };
/** What changes a page's look with no trace in its markup. */
const EVENTS = [
  'scroll',
  'input',
  'focusin',
  'focusout',
  'keydown',
  'pointerdown',
  'pointerover',
  'pointerout',
  'selectionchange',
  'load',
  'error',
  'toggle',
];

let watch: { life: AbortController; roots: Root[]; unheard: string; wasDrawn: boolean } | undefined;
const observer = new MutationObserver(forgetPicture);

const fieldsIn = (roots: Root[]): string =>
  allIn(roots, 'input, textarea, select')
    .map((field) => `${'value' in field && field.value} ${'checked' in field && field.checked}`)
    .join();

function ruleCountOf(sheet: CSSStyleSheet): number {
  try {
    return sheet.cssRules.length;
  } catch {
    // Firefox gives no rules while an import is on its way.
    return -1;
  }
}

/** What changes with no event, or none in a hidden page: fields, sheets that a script fills, and how the page is shown. */
function unheardOf(roots: Root[]): string {
  const sheets = roots.flatMap((root) => [...root.styleSheets]).filter(({ href }) => !href);
  const shown = [
    innerWidth,
    innerHeight,
    devicePixelRatio,
    scrollX,
    scrollY,
    matchMedia('(prefers-color-scheme: dark)').matches,
  ];
  return [...shown, fieldsIn(roots), ...sheets.map(ruleCountOf)].join();
}

function isDrawnIn(roots: Root[]): boolean {
  const animated = animationsIn(roots).map(({ target }) => target);
  return [...allIn(roots, 'canvas, video, embed, object'), ...animated].some((element) =>
    isDue(element, viewportRect()),
  );
}

export function forgetPicture(): void {
  watch?.life.abort();
  watch = undefined;
  observer.disconnect();
}

/** Call it just before a picture is taken. The watch ends with the first change. */
export function watchFromPicture(roots: Root[]): void {
  forgetPicture();
  watch = { life: new AbortController(), roots, unheard: unheardOf(roots), wasDrawn: isDrawnIn(roots) };
  const options = { capture: true, passive: true, signal: watch.life.signal };
  for (const root of roots) {
    observer.observe(root, OBSERVED);
    for (const type of EVENTS) root.addEventListener(type, forgetPicture, options);
  }
  document.fonts.addEventListener('loadingdone', forgetPicture, options);
}

export function pictureState(): PictureState {
  if (!watch || watch.unheard !== unheardOf(watch.roots)) return 'changed';
  return watch.wasDrawn || isDrawnIn(watch.roots) ? 'cannot tell' : 'same';
}
