// The page as it is rendered: through shadow roots and slots.
import { closedShadowRootOf } from './browser-quirks.ts';

/** Closed roots too: they hold consent banners and chat bubbles that a capture must see. */
export function anyShadowRoot(element: Element): ShadowRoot | null {
  if (element.shadowRoot) return element.shadowRoot;
  if (!(element instanceof HTMLElement) || (element.localName !== 'div' && !element.localName.includes('-')))
    return null;
  return closedShadowRootOf(element);
}

const BUILT_IN_HOSTS = /^(article|aside|blockquote|body|footer|h[1-6]|header|main|nav|p|section|span)$/;

/** As `anyShadowRoot`, but also asks the rare hosts, which would slow a walk of the whole page. */
export function shadowRootOfAnyHost(element: Element): ShadowRoot | null {
  const isRareHost = element instanceof HTMLElement && BUILT_IN_HOSTS.test(element.localName);
  return isRareHost ? closedShadowRootOf(element) : anyShadowRoot(element);
}

/** The shadow root that the element is in, or else the document. */
export function rootOf(element: Element): Document | ShadowRoot {
  const root = element.getRootNode();
  return root instanceof ShadowRoot ? root : document;
}

export function parentOf(element: Element): Element | null {
  const parent = element.assignedSlot ?? element.parentElement;
  return parent ?? (element.parentNode instanceof ShadowRoot ? element.parentNode.host : null);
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

export type Root = Document | ShadowRoot;
export type Scope = Root | Element;

/** The elements in the scopes that match, the scopes themselves included. Shadow roots are not entered. */
export function allIn(scopes: Iterable<Scope>, selector: string): Element[] {
  return [...scopes].flatMap((scope) => [
    ...(scope instanceof Element && scope.matches(selector) ? [scope] : []),
    ...scope.querySelectorAll(selector),
  ]);
}

/** Leaves out the commonest of the elements that can have no shadow root. */
export const POSSIBLE_HOSTS = ':not(a,li,td,tr,img,code,b,i,em,strong,br,option,dt,dd,path,g,svg,use,button,label)';

let knownRoots: Map<Root, ShadowRoot[]> | undefined;

/** The open shadow roots right in `root`. */
export function openRootsIn(root: Document | ShadowRoot): ShadowRoot[] {
  const known = knownRoots?.get(root);
  if (known) return known;
  const roots: ShadowRoot[] = [];
  for (const { shadowRoot } of root.querySelectorAll(POSSIBLE_HOSTS)) if (shadowRoot) roots.push(shadowRoot);
  knownRoots?.set(root, roots);
  return roots;
}

/** For work that only reads, and so need search the page for its shadow roots only once. */
export function whileUnchanged<T>(read: () => T): T {
  knownRoots = new Map();
  try {
    return read();
  } finally {
    knownRoots = undefined;
  }
}

/** The open shadow roots at any depth. */
export const allOpenRoots = (root: Document | ShadowRoot = document): ShadowRoot[] =>
  openRootsIn(root).flatMap((inner) => [inner, ...allOpenRoots(inner)]);

/**
 * The elements that match, through open shadow roots, in the order of `walk`. The browser's own search counts an
 * element's siblings once for `:nth-child`, where `matches` would count them again for each.
 */
export function queryAll(selector: string, root: Document | ShadowRoot = document): Element[] {
  const own = [...root.querySelectorAll(selector)];
  const inner = new Map(openRootsIn(root).map((shadow) => [shadow.host, queryAll(selector, shadow)]));
  if ([...inner.values()].every(({ length }) => length === 0)) return own;
  const matches = new Set(own);
  return [...root.querySelectorAll('*')].flatMap((element) => [
    ...(matches.has(element) ? [element] : []),
    ...(inner.get(element) ?? []),
  ]);
}

export type FrameElement = HTMLIFrameElement | HTMLFrameElement | HTMLObjectElement;

export function isFrame(element: Element): element is FrameElement {
  return /^(i?frame|object)$/.test(element.localName) && element instanceof HTMLElement;
}

/** Is laid out, and neither `visibility: hidden` nor wholly transparent. */
export const isDrawn = (element: Element): boolean =>
  element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

/** Has a box with an area and is not `visibility: hidden`. Opacity does not count: much content fades in on sight. */
export function isVisible(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0;
}
