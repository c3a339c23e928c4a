// Finding what is to be adjusted, and where it shows.
import { intersect, type Rect } from '../../../protocol/model/geometry.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { boxOf, clippersOf } from '../dom/scrollers.ts';
import { allIn, anyShadowRoot, POSSIBLE_HOSTS, type Root, type Scope, shadowRootOfAnyHost } from '../dom/tree.ts';
import { refuseValueProbe } from '../sensitive/value-probe.ts';

const closedRoots = new WeakMap<Element, ShadowRoot>();
/** The top document is in no shadow root. */
const searchedFrames = new Set([0]);

function findClosedRoots(scope: Root): void {
  for (const host of scope.querySelectorAll(POSSIBLE_HOSTS)) {
    const root = shadowRootOfAnyHost(host);
    if (root?.mode === 'closed') closedRoots.set(host, root);
    if (root) findClosedRoots(root);
  }
}

/** A frame can lie in the closed root of any element. So when the tab has a new frame, all are asked. Says if so. */
export function findRootsAroundFrames(frameIds: number[]): boolean {
  if (frameIds.every((id) => searchedFrames.has(id))) return false;
  for (const id of frameIds) searchedFrames.add(id);
  findClosedRoots(document);
  return true;
}

/** Every grab pays for this, so only custom elements are asked anew for a closed root, which is slow. */
export function shadowRootsIn(scope: Scope): ShadowRoot[] {
  return allIn([scope], POSSIBLE_HOSTS).flatMap((element) => {
    const root = element.localName.includes('-')
      ? anyShadowRoot(element)
      : (element.shadowRoot ?? closedRoots.get(element));
    return root ? [root, ...shadowRootsIn(root)] : [];
  });
}

/** What a caller's selectors match. They reach as far as a target's does, and meet the same refusal. */
export function matchSelectors(
  selectors: string[],
  roots: Iterable<Root>,
  argument: 'hide' | 'mask',
): { elements: Set<Element>; matched: string[] } {
  const found = selectors.map((selector) => {
    refuseValueProbe(selector);
    try {
      return allIn([...roots].filter(isOpen), selector);
    } catch {
      throw new TabshotError('INVALID_INPUT', `${argument}: ${JSON.stringify(selector)} is not a valid CSS selector.`);
    }
  });
  return { elements: new Set(found.flat()), matched: selectors.filter((_, index) => found[index]?.length) };
}

function isOpen(root: Node): boolean {
  return !(root instanceof ShadowRoot) || (root.mode === 'open' && isOpen(root.host.getRootNode()));
}

/** The part of `box` that the boxes around `element` do not cut off. */
export function unclipped(element: Element, box: Rect = boxOf(element)): Rect {
  return clippersOf(element).boxes.reduce((part, clipper) => {
    const { overflowX, overflowY } = getComputedStyle(clipper);
    const cut = intersect(part, boxOf(clipper));
    const [across, down] = [overflowX === 'visible' ? part : cut, overflowY === 'visible' ? part : cut];
    return { x: across.x, width: across.width, y: down.y, height: down.height };
  }, box);
}
