// What in view is not done, as far as one reading can tell, and which of it has outlasted a wait already.
import { overlaps, type Rect } from '../../../protocol/model/geometry.ts';
import type { PageActivity, Pending } from '../../messages/settle-calls.ts';
import { SLOWS_HIDDEN_PAGES } from '../dom/browser-quirks.ts';
import { animationsIn } from '../dom/running-animations.ts';
import { boxOf, isDue } from '../dom/scrollers.ts';
import { leadsToRest } from './animations.ts';
import { busySigns, shows } from './busy-signs.ts';
import { asksForFrames } from './frames.ts';

/** The elements, or fonts, that each kind of wait is for. */
export type Awaited = Map<Pending, object[]>;

/** The longest wait that each thing has outlasted. It lasts as long as the document, so a stuck spinner is waited for once. */
const outlasted = new WeakMap<object, number>();

/** Of these a picture warns for as long as they show. An endless animation or a clock is the page as it is meant. */
const NEVER_MEANT: Pending[] = ['images', 'fonts', 'spinner'];

export const hasOutlasted = (thing: object, limitMs: number): boolean => (outlasted.get(thing) ?? 0) >= limitMs;

/** What goes on by design, such as a ticker, is not waited for and is never a fault. */
export const isSteady = (thing: object): boolean => hasOutlasted(thing, Infinity);

export function setSteady(thing: object, steady: boolean): void {
  if (steady) outlasted.set(thing, Infinity);
  else if (isSteady(thing)) outlasted.delete(thing);
}

export function noteOutlasted(things: object[], limitMs: number): void {
  for (const thing of things) if (!hasOutlasted(thing, limitMs)) outlasted.set(thing, limitMs);
}

export function awaitedIn(window: Rect, roots: Iterable<Document | ShadowRoot>, images: HTMLImageElement[]): Awaited {
  const animations = animationsIn(roots);
  const moving = animations.filter((running) => overlaps(boxOf(running.target), window) && leadsToRest(running));
  const fonts: FontFace[] = [];
  // Fonts are asked for during layout, so the page is measured first. Firefox cannot iterate over them from here.
  boxOf(document.documentElement);
  if (document.fonts.status === 'loading')
    document.fonts.forEach((font) => void (font.status === 'loading' && fonts.push(font)));
  return new Map<Pending, object[]>([
    ['images', images.filter((image) => isDue(image, window))],
    ['fonts', fonts],
    ['animations', moving.map(({ target }) => target)],
    ['spinner', busySigns(roots, animations).filter((sign) => shows(sign, window))],
  ]);
}

export function sortAwaited(awaited: Awaited, limitMs: number): Pick<PageActivity, 'pending' | 'unfinished'> {
  const kinds = (old: boolean): Pending[] =>
    [...awaited]
      .filter(([, things]) => things.some((thing) => hasOutlasted(thing, limitMs) === old && !isSteady(thing)))
      .map(([kind]) => kind);
  // A chart that counts frames takes a minute in a slowed page, so there a canvas that outlasts a wait may be half drawn.
  const isFault = (kind: Pending): boolean =>
    NEVER_MEANT.includes(kind) || (kind === 'canvas' && SLOWS_HIDDEN_PAGES && document.hidden && asksForFrames());
  return { pending: kinds(false), unfinished: kinds(true).filter(isFault) };
}
