import { bottom, type Rect } from '../../../protocol/model/geometry.ts';
import { boxOf, viewportRect } from '../dom/scrollers.ts';
import { anyShadowRoot, walk } from '../dom/tree.ts';

/** Asking for a pseudo-element's style is slow, and those that are pinned hang near the top of the tree. */
const PSEUDO_HOSTS = 'html, body, body > *, body > * > *';
const MAX_PSEUDO_HOSTS = 200;
const LONG_LIST = 200;

/** A fade that is held up has often taken its first step. */
export const isTransparent = ({ opacity }: CSSStyleDeclaration): boolean => Number(opacity) < 0.05;

/** What is inside an invisible element is invisible too, by inheritance. */
const startsInvisibility = ({ parentElement }: Element, { visibility }: CSSStyleDeclaration): boolean =>
  visibility === 'hidden' && (!parentElement || getComputedStyle(parentElement).visibility === 'visible');

/** The elements that a capture must attend to. One pass finds them, and later passes cover only what changed. */
export class Survey {
  /** Fixed and absolute. */
  readonly floating = new Set<Element>();
  /** With `position: sticky`, or taken out of the flow and fixed by the page since the survey began. */
  readonly sticky = new Set<Element>();
  readonly fixedPseudos: { element: Element; pseudo: string }[] = [];
  readonly images = new Set<HTMLImageElement>();
  /** Pixels that change with no trace in the markup: canvases, videos and frames. */
  readonly drawn = new Set<Element>();
  /** Transparent or invisible, and so perhaps waiting to be scrolled to. */
  readonly unseen = new Set<Element>();
  /** Each `background-image` that names a file. */
  readonly backgrounds = new Set<string>();
  /** With `background-attachment: fixed`. */
  readonly fixedBackgrounds = new Set<Element>();
  readonly scrollBoxes = new Set<Element>();
  /** Laid out only near the viewport. */
  readonly deferred = new Set<Element>();
  readonly roots = new Set<Document | ShadowRoot>([document]);

  readonly #inFlow = new WeakSet<Element>();
  readonly #farInRow = new Map<Node | null, number>();
  readonly #aboveIn = new Map<Node | null, number>();

  /** With `nearView`, it leaves out the blocks that begin a screen or more below the viewport, which is much quicker. */
  constructor(private readonly options = { nearView: false }) {
    this.add(document.documentElement);
    for (const element of [...document.querySelectorAll(PSEUDO_HOSTS)].slice(0, MAX_PSEUDO_HOSTS)) {
      for (const pseudo of ['::before', '::after']) {
        const { position, content } = getComputedStyle(element, pseudo);
        if (position === 'fixed' && content !== 'none') this.fixedPseudos.push({ element, pseudo });
      }
    }
  }

  add(root: Element): void {
    const viewport = viewportRect();
    this.#farInRow.clear();
    this.#aboveIn.clear();
    const shadowOf = (element: Element): ShadowRoot | null => {
      const shadow = anyShadowRoot(element);
      if (shadow) this.roots.add(shadow);
      return shadow;
    };
    walk(root, (element) => this.#sort(element, viewport), shadowOf);
  }

  /**
   * The rest of a long list that has left the viewport is not even measured. Above the viewport only the items of a long
   * list are left out, as the start of a page holds its fixed bars.
   */
  #isFar(element: Element, { height }: Rect): boolean {
    const parent = element.parentNode;
    const inRow = this.#farInRow.get(parent) ?? 0;
    if (inRow >= LONG_LIST) return true;
    const box = boxOf(element);
    const isBelow = box.y > 2 * height;
    this.#farInRow.set(parent, isBelow ? inRow + 1 : 0);
    if (bottom(box) >= -height) return isBelow;
    const above = (this.#aboveIn.get(parent) ?? 0) + 1;
    this.#aboveIn.set(parent, above);
    return above > LONG_LIST;
  }

  #sort(element: Element, viewport: Rect): boolean {
    if (this.options.nearView && this.#isFar(element, viewport)) return false;
    const style = getComputedStyle(element);
    const { display, position } = style;
    if (display === 'none') return false;
    if (position === 'sticky' || (position === 'fixed' && this.#inFlow.has(element))) this.sticky.add(element);
    if (position === 'fixed' || position === 'absolute') this.floating.add(element);
    else if (display !== 'inline' && element.clientHeight > 0) this.#inFlow.add(element);
    if (element instanceof HTMLImageElement) this.images.add(element);
    else if (/^(canvas|video|iframe|frame|embed|object)$/.test(element.localName)) this.drawn.add(element);
    if (display !== 'inline') {
      if (isTransparent(style) || startsInvisibility(element, style)) this.unseen.add(element);
      if (style.backgroundImage.includes('url(')) this.backgrounds.add(style.backgroundImage);
      if (style.backgroundAttachment.includes('fixed')) this.fixedBackgrounds.add(element);
      if (/auto|scroll/.test(style.overflow) || element.localName === 'textarea') this.scrollBoxes.add(element);
      if (style.contentVisibility === 'auto') this.deferred.add(element);
    }
    return element.localName !== 'svg';
  }
}
