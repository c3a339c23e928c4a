// A pointer that rests in a page comes to lie over other things as a capture scrolls, and the browser then hovers
// those. This keeps the page as it stood: what was hovered looks so throughout, nothing else does, and no script hears.
import { within } from '../../../protocol/rpc/waiting.ts';
import { shadowRootsIn } from '../adjust/search.ts';
import { addTopLayer } from '../adjust/top-layer.ts';
import { nextFrame } from '../dom/next-frame.ts';
import { Overrides } from '../dom/overrides.ts';
import { queryAll } from '../dom/tree.ts';
import { holdHoverStyles } from './hover-styles.ts';

const CROSSINGS = ['pointer', 'mouse'].flatMap((device) =>
  ['over', 'out', 'enter', 'leave'].map((way) => device + way),
);
/** In CSS pixels. The shield is small, so that the page and the capture still find what is at any other point. */
const SHIELD = 4;
/** A tab that has stopped rendering never hovers anything again. */
const RETURN_MS = 300;

export class RestingPointer {
  readonly #life = new AbortController();
  readonly #overrides = new Overrides();
  /** Takes the pointer in place of the page. It has no size until an event tells where the pointer is. */
  readonly #shield: ReturnType<typeof addTopLayer>;
  #state: 'unseen' | 'just shielded' | 'shielded' = 'unseen';

  /** Undefined when no pointer is in the document. */
  static hold(): RestingPointer | undefined {
    // In quirks mode a bare `:hover` matches only links.
    const hovered = document.querySelector(':is(:hover)') ? queryAll(':is(:hover)') : [];
    return hovered.length ? new RestingPointer(hovered) : undefined;
  }

  private constructor(hovered: Element[]) {
    const { signal } = this.#life;
    holdHoverStyles(hovered, this.#overrides);
    // Outside a modal dialog the shield would be inert.
    this.#shield = addTopLayer(hovered.findLast((one) => one.matches(':modal')) ?? document.documentElement, '');
    // A move within one shadow root is told only to that root.
    for (const root of [window, ...shadowRootsIn(document)])
      for (const type of CROSSINGS)
        root.addEventListener(type, (event) => this.#cross(event), { capture: true, signal });
    // The user's own mouse is never held.
    const onMove = ({ isTrusted, movementX, movementY }: MouseEvent): void => {
      if (isTrusted && (movementX || movementY)) this.#end();
    };
    addEventListener('mousemove', onMove, { capture: true, passive: true, signal });
  }

  /** Whether something else was hovered for a frame since the last call. */
  takeStray(): boolean {
    if (this.#state !== 'just shielded') return false;
    this.#state = 'shielded';
    return true;
  }

  /** Call it when the page has been scrolled back. */
  async release(): Promise<void> {
    this.#shield.host.remove();
    // The browser finds the pointer's element in the frame after the next layout. A hover menu would close meanwhile.
    if (this.#state !== 'unseen') await within(RETURN_MS, nextFrame().then(nextFrame));
    this.#end();
  }

  #cross(event: Event): void {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    event.stopImmediatePropagation();
    if (this.#state !== 'unseen') return;
    this.#state = 'just shielded';
    const { style, currentCSSZoom: zoom } = this.#shield.layer;
    style.left = `${event.clientX / zoom - SHIELD / 2}px`;
    style.top = `${event.clientY / zoom - SHIELD / 2}px`;
    style.padding = `${SHIELD / 2}px`;
  }

  #end(): void {
    this.#life.abort();
    this.#shield.host.remove();
    this.#overrides.undoAll();
  }
}
