// The page as it is rendered: through shadow roots and slots.
import { closedShadowRootOf } from './browser-quirks.ts';

/** Closed roots too: they hold consent banners and chat bubbles that a capture must see. */
export function anyShadowRoot(element: Element): ShadowRoot | null {
  if (element.shadowRoot) return element.shadowRoot;
  if (!(element instanceof HTMLElement) || (element.localName !== 'div' && !element.localName.includes('-')))
    return null;
  return closedShadowRootOf(element);
}

export function parentOf(element: Element): Element | null {
  const parent = element.assignedSlot ?? element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

export function* ancestorsOf(element: Element): Generator<Element> {
  for (let parent = parentOf(element); parent; parent = parentOf(parent)) yield parent;
}

export function holds(outer: Element, inner: Element): boolean {
  for (let at: Element | null = inner; at; at = parentOf(at)) if (at === outer) return true;
  return false;
}

/** Visits `root` and what is under it in document order. Where `visit` returns false, it does not go deeper. */
export function walk(
  root: Element,
  visit: (element: Element) => boolean | undefined,
  shadowOf: (element: Element) => ShadowRoot | null = (element) => element.shadowRoot,
): void {
  const stack = [root];
  for (let element = stack.pop(); element; element = stack.pop()) {
    if (visit(element) === false) continue;
    for (const parent of [element, shadowOf(element)]) {
      for (let child = parent?.lastElementChild; child; child = child.previousElementSibling) stack.push(child);
    }
  }
}

export type FrameElement = HTMLIFrameElement | HTMLFrameElement | HTMLObjectElement;

export function isFrame(element: Element): element is FrameElement {
  return (
    element instanceof HTMLIFrameElement || element instanceof HTMLFrameElement || element instanceof HTMLObjectElement
  );
}

/** Has a box with an area and is not `visibility: hidden`. Opacity does not count: much content fades in on sight. */
export function isVisible(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0;
}
