import { area, intersect, isEmpty, overlaps, type Rect } from '../../../protocol/model/geometry.ts';
import type { Overrides } from '../dom/overrides.ts';
import { boxOf, clippersOf, inTopLayer, type Scroller, shareOfViewport } from '../dom/scrollers.ts';
import { ancestorsOf, holds, rootOf } from '../dom/tree.ts';
import { alphaOf, boxWithShadow } from '../layout/painted.ts';
import type { Survey } from '../settle/survey.ts';
import { emptyColumn, isColumn, type Pin, pinBox, pinsIn, UNSEEN } from './pin-kinds.ts';

/** The least share of the viewport that a backdrop takes. */
const BACKDROP_SHARE = 0.25;

interface Tracked extends Pin {
  /** Whether its background stays when it is hidden. */
  isColumn?: boolean;
  unhide?: () => void;
  /** Whether a tile has it already. */
  pictured?: boolean;
}

/** What the pins are judged against. */
export interface Setting {
  subject: Element;
  /** What the whole picture is of. Pins outside it are in no tile. */
  pictured: Element;
  /** Whether the last tile has the pins of the lower half. */
  footers: boolean;
  /** Innermost first. */
  scrollers: Scroller[];
}

/**
 * Things that stay on screen while the subject scrolls. Each appears once: those in the upper half in the first tile,
 * those in the lower half in the last. Backdrops, and the background of a sidebar, stay in every tile.
 */
export class Pins {
  readonly #pins = new Map<Element, Tracked>();
  readonly #pseudos: Tracked[];
  readonly #staying = new WeakSet<Element>();
  /** For each pin, its top on screen at each scroll position so far. */
  readonly #tops = new WeakMap<Element, Map<number, number>>();
  /** The fixed layers behind the content. */
  readonly backdrops: Pin[];

  constructor(
    private readonly setting: Setting,
    private readonly survey: Survey,
    private readonly overrides: Overrides,
  ) {
    this.backdrops = survey.fixedPseudos.filter(isBackdropPseudo);
    this.#pseudos = survey.fixedPseudos.filter((pin) => !isBackdropPseudo(pin)).map((pin) => ({ ...pin }));
  }

  showAll(): void {
    for (const pin of this.#all()) this.#show(pin, true);
  }

  isHidden(element: Element): boolean {
    return [element, ...ancestorsOf(element)].some((outer) => this.#pins.get(outer)?.unhide);
  }

  /** Hides the pins, or with `first` all but those that belong in the first tile. Says whether anything changed. */
  arrange(window: Rect, first: boolean): boolean {
    let changed = this.#takeStock(window);
    const scrolls = this.setting.scrollers.some((scroller) => scroller.content().height > scroller.window().height + 1);
    for (const pin of this.#all()) {
      pin.pictured = first ? this.#belongs(pin) && !(scrolls && isFooter(pin, window)) : pin.pictured;
      changed = this.#show(pin, first && pin.pictured === true) || changed;
    }
    return changed;
  }

  /** Where the pins of the first tile are. A wrapper over the whole viewport says nothing of that. */
  picturedBoxes(): Rect[] {
    return this.#all()
      .filter(({ pictured, unhide }) => pictured && !unhide)
      .map(reachOf)
      .filter((box) => shareOfViewport(box) < 0.6);
  }

  /** Shows the pins of the last tile, and gives the top of the highest. */
  showFooters(window: Rect): number | undefined {
    const footers = this.#all().filter(
      (pin) => this.setting.footers && !pin.pictured && this.#belongs(pin) && isFooter(pin, window),
    );
    for (const pin of footers) this.#show(pin, true);
    return footers.length ? Math.min(...footers.map((pin) => reachOf(pin).y)) : undefined;
  }

  #all(): Tracked[] {
    return [...this.#pins.values(), ...this.#pseudos];
  }

  #belongs({ element }: Pin): boolean {
    return holds(this.setting.pictured, element);
  }

  get #isPage(): boolean {
    return this.setting.pictured === document.documentElement;
  }

  #show(pin: Tracked, shown: boolean): boolean {
    if (shown === !pin.unhide) return false;
    pin.unhide?.();
    pin.unhide = shown ? undefined : this.#hide(pin);
    return true;
  }

  #hide({ element, pseudo, isColumn }: Tracked): () => void {
    if (isColumn) return emptyColumn(element, this.overrides);
    const undo = this.overrides.set(element, UNSEEN, { pseudo });
    if (pseudo || this.#isPage || !inTopLayer(element)) return undo;
    // No backdrop lies over a picture of an element. A ::backdrop takes no animation, so it gets a rule.
    const undoBackdrop = this.overrides.addRule(rootOf(element), '::backdrop{opacity:0!important}');
    return () => {
      undo();
      undoBackdrop();
    };
  }

  #takeStock(window: Rect): boolean {
    const pinned = new Set([...this.survey.floating].filter((element) => this.#isPinned(element, window)));
    for (const element of pinned) if (this.#stays(element, window, pinned)) pinned.delete(element);
    // A pin inside another is shown and hidden with it.
    const outermost = new Set(
      [...pinned]
        .filter((element) => inTopLayer(element) || ![...ancestorsOf(element)].some((outer) => pinned.has(outer)))
        .flatMap((element) => (this.#isPage && !this.#pins.has(element) ? pinsIn(element) : [element])),
    );
    let changed = false;
    for (const [element, pin] of this.#pins) {
      if (outermost.has(element)) continue;
      changed = this.#show(pin, true) || changed;
      this.#pins.delete(element);
    }
    for (const element of outermost) {
      if (this.#pins.has(element)) continue;
      this.#pins.set(element, {
        element,
        isColumn: this.#isPage && overlaps(boxOf(element), window) && isColumn(element),
      });
    }
    return changed;
  }

  #isPinned(element: Element, window: Rect): boolean {
    const { subject, scrollers } = this.setting;
    if (!element.isConnected || this.#staying.has(element)) return false;
    const { position, display } = getComputedStyle(element);
    if (display === 'none') return false;
    // Over a box that scrolls, anything laid on it from outside is as good as fixed.
    const box = scrollers.find((scroller) => scroller.content().height > scroller.window().height + 1)?.element;
    const overBox = box !== undefined && box !== document.documentElement;
    if (position !== 'fixed' && !(position === 'absolute' && overBox)) return false;
    if (position === 'absolute' && isEmpty(intersect(boxOf(element), window))) return false;
    if (holds(element, subject)) return false;
    const { boxes, inDocument } = clippersOf(element);
    if (overBox)
      return !boxes.includes(box) && (position === 'fixed' || !this.#isUnderContent(element, window, new Set()));
    return !inDocument && !(scrollers.at(-1)?.element !== document.documentElement && holds(subject, element));
  }

  #stays(element: Element, window: Rect, pinned: Set<Element>): boolean {
    const box = boxOf(element);
    const large = shareOfViewport(box) >= BACKDROP_SHARE;
    const content = this.setting.scrollers[0]?.content().height ?? 0;
    // Smooth-scroll libraries slide the whole page along inside a fixed wrapper.
    const carriesPage =
      shareOfViewport(box) > 0.9 &&
      content > box.height * 1.2 &&
      !/auto|scroll/.test(getComputedStyle(element).overflowY) &&
      [...element.children].some((child) => boxOf(child).height > content * 0.9);
    const behind = (): boolean =>
      Number(getComputedStyle(element).zIndex) < 0 || this.#isUnderContent(element, window, pinned);
    const isContent = carriesPage || this.#goesWithPage(element, box.y);
    const stays = isContent || ((large || !this.#isPage) && behind());
    if (stays) this.#staying.add(element);
    if (stays && large && !isContent) this.backdrops.push({ element });
    return stays;
  }

  /** Whether a script has moved a fixed element just as far as the page was scrolled, so that it is no pin after all. */
  #goesWithPage(element: Element, top: number): boolean {
    const scroll = this.setting.scrollers[0]?.position().y ?? 0;
    const tops = this.#tops.get(element) ?? new Map<number, number>();
    this.#tops.set(element, tops.set(scroll, top));
    return [...tops].some(([then, was]) => Math.abs(was - top) > 20 && Math.abs(then + was - scroll - top) < 1);
  }

  /** Whether content that scrolls is painted over the element. */
  #isUnderContent(element: Element, window: Rect, pinned: Set<Element>): boolean {
    const shared = intersect(boxOf(element), window);
    if (!area(shared)) return false;
    const undo = this.overrides.set(element, { 'pointer-events': 'auto', 'clip-path': 'none' });
    const stacks = [0.1, 0.5, 0.9].flatMap((across) =>
      [0.1, 0.5, 0.9].map((down) =>
        rootOf(element).elementsFromPoint(shared.x + shared.width * across, shared.y + shared.height * down),
      ),
    );
    undo();
    const isContent = (above: Element): boolean =>
      !holds(element, above) &&
      ![above, ...ancestorsOf(above)].some((outer) => pinned.has(outer) || this.survey.sticky.has(outer));
    return stacks.filter((stack) => stack.slice(0, Math.max(0, stack.indexOf(element))).some(isContent)).length >= 2;
  }
}

const reachOf = (pin: Pin): Rect => (pin.pseudo ? pinBox(pin) : boxWithShadow(pin.element));

function isFooter(pin: Pin, window: Rect): boolean {
  const box = pinBox(pin);
  return box.y > window.y + window.height / 2 && !isEmpty(intersect(box, window));
}

function isBackdropPseudo(pin: Pin): boolean {
  const { zIndex, backgroundColor } = getComputedStyle(pin.element, pin.pseudo);
  const share = shareOfViewport(pinBox(pin));
  return Number(zIndex) > 0 ? share > 0.98 && alphaOf(backgroundColor) < 1 : share >= BACKDROP_SHARE;
}
