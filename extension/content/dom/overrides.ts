/** Marks our animations among the page's. */
export const OVERRIDE_ID = 'tabshot';

export type Styles = Record<string, string>;

const camel = (property: string): string => property.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());

function forceInline(element: Element & ElementCSSInlineStyle, property: string, value: string): () => void {
  const { style } = element;
  const had = element.hasAttribute('style');
  const before = [style.getPropertyValue(property), style.getPropertyPriority(property)] as const;
  style.setProperty(property, value, 'important');
  return () => {
    style.setProperty(property, ...before);
    if (!had && element.getAttribute('style') === '') element.removeAttribute('style');
  };
}

/**
 * Styles that hold for a while. They are animations that never move, so the markup stays as it is, no observer or
 * transition fires, and they work in shadow roots, on pseudo-elements and under any content security policy.
 */
export class Overrides {
  readonly #undo = new Set<() => void>();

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
    for (const property of check) {
      const value = styles[property] ?? '';
      const beaten = getComputedStyle(element).getPropertyValue(property) !== value;
      if (beaten && element instanceof HTMLElement) steps.push(forceInline(element, property, value));
    }
    return this.#remember(steps);
  }

  /** For the pseudo-elements that take no animation. */
  addRule(root: Document | ShadowRoot, rule: string): () => void {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(rule);
    // Firefox lets a content script reach the list only through the page's own view of it.
    const sheets = ((root as { wrappedJSObject?: typeof root }).wrappedJSObject ?? root).adoptedStyleSheets;
    sheets.push(sheet);
    return this.#remember([() => void (sheets.includes(sheet) && sheets.splice(sheets.indexOf(sheet), 1))]);
  }

  setAttribute(element: Element, name: string, value: string): void {
    const before = element.getAttribute(name) ?? '';
    element.setAttribute(name, value);
    this.#remember([() => element.setAttribute(name, before)]);
  }

  #remember(steps: (() => void)[]): () => void {
    const undo = (): void => {
      if (this.#undo.delete(undo)) for (const step of steps) step();
    };
    this.#undo.add(undo);
    return undo;
  }

  undoAll(): void {
    for (const undo of [...this.#undo].reverse()) undo();
  }
}
