import type { Overrides } from '../dom/overrides.ts';
import { inTopLayer } from '../dom/scrollers.ts';
import { allIn } from '../dom/tree.ts';
import { shadowRootsIn } from './search.ts';

/**
 * A mask that lets nothing through. `visibility` would take the focus away and can be undone by a child, a clip would
 * stop what loads on sight, and with no opacity the element would be waited for as content that has yet to fade in.
 */
const INVISIBLE = { 'mask-image': 'linear-gradient(rgba(0, 0, 0, 0), rgba(0, 0, 0, 0))' };

/** The element, and what is in it but not painted as a part of it. */
function paintedParts(element: Element): Element[] {
  const boxless = getComputedStyle(element).display === 'contents';
  const children = boxless ? [...(element.shadowRoot ?? element).children].flatMap(paintedParts) : [];
  return [element, ...children, ...allIn([element, ...shadowRootsIn(element)], ':modal, :popover-open')];
}

/** What `hide` matches. */
export class HiddenElements {
  readonly #undo = new Map<Element, (() => void)[]>();

  constructor(private readonly overrides: Overrides) {}

  update(matches: Set<Element>): void {
    const wanted = new Set([...matches].flatMap(paintedParts));
    for (const [element, steps] of this.#undo) {
      if (wanted.has(element)) continue;
      for (const step of steps) step();
      this.#undo.delete(element);
    }
    for (const element of wanted) if (!this.#undo.has(element)) this.#undo.set(element, this.#hide(element));
  }

  #hide(element: Element): (() => void)[] {
    const styles = getComputedStyle(element).display === 'contents' ? { visibility: 'hidden' } : INVISIBLE;
    const undo = this.overrides.set(element, styles, { check: Object.keys(styles) });
    if (!inTopLayer(element)) return [undo];
    const root = element.getRootNode();
    const backdrop = `${element.matches(':modal') ? ':modal' : ':popover-open'}::backdrop{opacity:0!important}`;
    return [undo, this.overrides.addRule(root instanceof ShadowRoot ? root : document, backdrop)];
  }
}
