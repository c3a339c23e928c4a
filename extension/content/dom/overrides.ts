import { pageViewOf } from './browser-quirks.ts';

/** Marks our animations among the page's. */
export const OVERRIDE_ID = 'tabshot';

export type Styles = Record<string, string>;

const camel = (property: string): string => property.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());

export function hasStyles(element: Element, styles: Styles): boolean {
  const computed = getComputedStyle(element);
  return Object.entries(styles).every(([property, value]) => computed.getPropertyValue(property) === value);
}

/** Whether a capture has made the element transparent, as it does a pinned header in most tiles. */
export const isLeftOutOfTile = (element: Element): boolean =>
  getComputedStyle(element).opacity === '0' && element.getAnimations().some(({ id }) => id === OVERRIDE_ID);

/** Makes the browser apply the style changes so far, as it would before a frame. */
export const flushStyle = (element: Element): void => void getComputedStyle(element).color;

function forceInline(element: Element & ElementCSSInlineStyle, styles: Styles): () => void {
  const { style } = element;
  const original = { attribute: element.getAttribute('style'), text: style.cssText };
  // A transition would beat even these, and would fade them in and out.
  const forced = Object.entries({ ...styles, 'transition-property': 'none' });
  const before = forced.map(([name]) => [name, style.getPropertyValue(name), style.getPropertyPriority(name)] as const);
  for (const [name, value] of forced) style.setProperty(name, value, 'important');
  const ours = style.cssText;
  return () => {
    const untouched = style.cssText === ours;
    for (const [name, value, priority] of before) {
      flushStyle(element);
      style.setProperty(name, value, priority);
    }
    // Reading the attribute also makes Chrome write it, which it would else do after the removal.
    const attribute = element.getAttribute('style');
    if (original.attribute === null && attribute === '') element.removeAttribute('style');
    if (!untouched || original.attribute === null || attribute === original.attribute) return;
    element.setAttribute('style', original.attribute);
    // A content security policy can refuse the attribute.
    if (style.cssText !== original.text) style.cssText = original.text;
  };
}

/** Each of the extension's scripts in a page can tell the others' sheets by this first rule. */
const OWN_SHEET = '@layer tabshot;';

export const isOwnSheet = (sheet: CSSStyleSheet): boolean =>
  !sheet.ownerNode && !sheet.href && sheet.cssRules[0]?.cssText === OWN_SHEET;

/**
 * Styles that hold for a while. They are animations that never move, so the markup stays as it is, no observer or
 * transition fires, and they work in shadow roots, on pseudo-elements and under any content security policy.
 */
export class Overrides {
  readonly #undo = new Set<() => void>();

  /** `onChange` hears of each style that is set or taken back. */
  constructor(private readonly onChange: () => void = () => {}) {}

  /** Gives the undo. The page's `!important` beats an animation, so `check` names properties that must hold anyway. */
  set(
    element: Element,
    styles: Styles,
    { pseudo, check = [] }: { pseudo?: string; check?: string[] } = {},
  ): () => void {
    const frame = Object.fromEntries(Object.entries(styles).map(([property, value]) => [camel(property), value]));
    const animation = element.animate([frame, frame], { id: OVERRIDE_ID, duration: 1e9, pseudoElement: pseudo });
    // Paused, it stays off the compositor and asks for no frames.
    animation.pause();
    const steps = [(): void => animation.cancel()];
    const beaten = Object.entries(styles).filter(
      ([property, value]) => check.includes(property) && !hasStyles(element, { [property]: value }),
    );
    if (beaten.length && (element instanceof HTMLElement || element instanceof SVGElement))
      steps.push(forceInline(element, Object.fromEntries(beaten)));
    return this.#remember(steps);
  }

  /** Holds an element as one of the page's effects shows it at `progress`, from 0 to 1. */
  holdAt(effect: KeyframeEffect, progress: number): void {
    const { target, pseudoElement } = effect;
    const { easing, direction, iterations } = effect.getTiming();
    const frames = effect.getKeyframes().map(({ computedOffset, ...frame }) => ({ ...frame, offset: computedOffset }));
    const inRange = frames.filter(({ offset }) => offset >= 0 && offset <= 1).sort((a, b) => a.offset - b.offset);
    const timing = { duration: 1000, fill: 'both', easing, direction, iterations } as const;
    const copy = target?.animate(inRange, { ...timing, id: OVERRIDE_ID, pseudoElement });
    if (!copy) return;
    copy.pause();
    copy.currentTime =
      1000 * (Number.isFinite(iterations) ? Number(iterations) : 1) * Math.min(1, Math.max(0, progress || 0));
    // Chrome's compositor would go on drawing the effect over the copy.
    effect.target = null;
    this.#remember([
      () => {
        effect.target = target;
        copy.cancel();
      },
    ]);
  }

  /** For the pseudo-elements that take no animation. */
  addRule(root: Document | ShadowRoot, rule: string): () => void {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(OWN_SHEET + rule);
    const sheets = pageViewOf(root).adoptedStyleSheets;
    sheets.push(sheet);
    return this.#remember([() => void (sheets.includes(sheet) && sheets.splice(sheets.indexOf(sheet), 1))]);
  }

  setAttribute(element: Element, name: string, value: string): void {
    const before = element.getAttribute(name) ?? '';
    element.setAttribute(name, value);
    this.#remember([() => element.setAttribute(name, before)]);
  }

  /** Adds a step to `undoAll`, which runs the latest first. */
  onUndo(step: () => void): void {
    this.#undo.add(step);
  }

  #remember(steps: (() => void)[]): () => void {
    const undo = (): void => {
      if (!this.#undo.delete(undo)) return;
      for (const step of steps) step();
      this.onChange();
    };
    this.#undo.add(undo);
    this.onChange();
    return undo;
  }

  undoAll(): void {
    for (const undo of [...this.#undo].reverse()) undo();
  }
}
