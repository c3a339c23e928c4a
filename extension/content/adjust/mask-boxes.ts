import { scaled } from '../../../protocol/model/geometry.ts';
import { QUEUES } from '../dom/callback-queues.ts';
import { boxOf } from '../dom/scrollers.ts';
import { addTopLayer } from './top-layer.ts';
import { visibleParts } from './visible-parts.ts';

const BOX = 'position:absolute;background:#f0f;forced-color-adjust:none';

/** The boxes over what `mask` matches. They are in the top layer, and so above dialogs and popovers. */
export class MaskBoxes {
  #elements = new Set<Element>();
  #overlay: { host: HTMLElement; layer: HTMLElement } | undefined;
  #drawn = '[]';
  #moved = false;
  #tracking = 0;

  constructor(private readonly onChange: () => void) {}

  get count(): number {
    return this.#elements.size;
  }

  update(elements: Set<Element>): void {
    this.#elements = elements;
    if (elements.size > 0 && !this.#overlay?.host.isConnected) {
      this.#overlay = addTopLayer(document.documentElement, 'inset:0;pointer-events:none');
      this.#drawn = '[]';
    }
    this.#draw();
  }

  /** Lifts the boxes above whatever has opened since, and keeps them on elements that move. */
  startShot(): void {
    this.#moved = false;
    const layer = this.#overlay?.layer;
    if (!layer) return;
    if (layer.matches(':popover-open')) layer.hidePopover();
    layer.showPopover();
    this.onChange();
    const track = (): void => {
      this.#draw();
      this.#tracking = QUEUES.frame.book(track);
    };
    cancelAnimationFrame(this.#tracking);
    track();
  }

  /** Says whether the boxes moved during the shot. */
  endShot(): boolean {
    cancelAnimationFrame(this.#tracking);
    return this.#moved;
  }

  remove(): void {
    cancelAnimationFrame(this.#tracking);
    this.#overlay?.host.remove();
  }

  #draw(): void {
    const layer = this.#overlay?.layer;
    if (!layer) return;
    const origin = boxOf(layer);
    const boxes = [...this.#elements]
      .flatMap(visibleParts)
      .map((box) => scaled({ ...box, x: box.x - origin.x, y: box.y - origin.y }, 1 / layer.currentCSSZoom));
    if (JSON.stringify(boxes) === this.#drawn) return;
    this.#drawn = JSON.stringify(boxes);
    this.#moved = true;
    this.onChange();
    layer.replaceChildren(
      ...boxes.map(({ x, y, width, height }) => {
        const box = document.createElementNS('http://www.w3.org/1999/xhtml', 'div');
        box.style.cssText = `${BOX};left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
        return box;
      }),
    );
  }
}
