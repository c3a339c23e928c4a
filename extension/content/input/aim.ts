// Keeps an action on what was asked for. The page goes on changing while the background takes a frame and stores the
// record, and again in the handler of each event, so the element is looked up anew before every step.
import type { Point } from '../../../protocol/model/geometry.ts';
import { LastingError, TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Aim, Identity } from '../../messages/input-calls.ts';
import { CONTROLS } from '../dom/fields.ts';
import { elementAt } from '../dom/hit-test.ts';
import { lookUp } from '../dom/refs.ts';
import { ancestorsOf, holds, isFrame, isVisible } from '../dom/tree.ts';
import { mention } from '../read/describe.ts';
import { find, plainlyMatches } from '../read/find.ts';
import { hasIdentity, identifier, identityShownAs, keepsItsRow } from '../read/identity.ts';
import { Places } from '../read/places.ts';

const PEER_LEVELS = 4;
const MAX_PEERS = 100;

/** The element that the aim names at this moment. */
export function lookFor(aim: Aim): Element | undefined {
  if ('point' in aim) {
    const hit = elementAt(aim.point);
    return hit && !isFrame(hit) ? (hit.closest(CONTROLS) ?? hit) : undefined;
  }
  const { ref, target, trustsRef } = aim;
  if (target.ref && !trustsRef) new Places().followRef(target.ref);
  const known = lookUp(ref) ?? lookUp(target.ref ?? '');
  const identity = known && target.ref && !trustsRef && identityShownAs(target.ref, known);
  if (known && identity && !hasIdentity(known, identity)) return undefined;
  if (known && plainlyMatches(known, target)) return known;
  const { refs } = find(target);
  if (refs.includes(ref)) return known;
  // `nth` counts through all frames, and begins in the top document.
  const isSure = target.nth === undefined ? refs.length === 1 : window === window.top;
  return isSure ? lookUp(refs[target.nth ?? 0] ?? '') : undefined;
}

export const targetChanged = (): TabshotError =>
  new TabshotError('TARGET_NOT_FOUND', 'The page kept changing the target, so nothing was sent. Look again.');

export function elementFor(aim: Aim): Element {
  const element = lookFor(aim);
  if (element) return element;
  const reused = 'ref' in aim && aim.target.ref && lookUp(aim.ref);
  if (!reused) throw targetChanged();
  throw new LastingError(
    'TARGET_NOT_FOUND',
    `The ref's element, or the row that it is in, now shows something else: ${mention(reused)}. Nothing was sent. Look again with page_snapshot.`,
  );
}

const looksLike = (one: Element, other: Element): boolean =>
  one.localName === other.localName &&
  ['class', 'role'].every((name) => one.getAttribute(name) === other.getAttribute(name));

const labelOf = (element: Element): string => `${element.getAttribute('aria-label')} ${element.textContent}`;

/** Follows one element through the handlers of an action's own events. */
export class AimedElement {
  element: Element;
  #identity: Identity;
  readonly #ancestors: Element[];
  /** Elements like it nearby, with their text. They change with it when rows move, and not when it changes its label. */
  readonly #peers: [Element, string][];

  constructor(private readonly aim: Aim) {
    const element = elementFor(aim);
    this.element = element;
    this.#identity = identifier()(element);
    this.#ancestors = [...ancestorsOf(element)];
    const around = this.#ancestors.slice(0, PEER_LEVELS).at(-1);
    const alike = around?.getElementsByTagName(element.localName);
    this.#peers = Array.from({ length: MAX_PEERS }, (_, at) => alike?.item(at) ?? [])
      .flat()
      .filter((peer) => looksLike(peer, element) && !holds(peer, element) && !holds(element, peer))
      .map((peer) => [peer, labelOf(peer)]);
  }

  /**
   * Brings `element` up to date, and tells whether the target is still there. A label may change under the pointer or
   * the focus, as "Following" does to "Unfollow". While the button is down, the aim must also still name the element.
   */
  follow({ pressed, point }: { pressed: boolean; point?: Point }): boolean {
    const { element } = this;
    const isIt = (other: Element): boolean =>
      other.isConnected && other.localName === element.localName && hasIdentity(other, this.#identity);
    if (isIt(element)) return true;
    const named = lookFor(this.aim);
    const relabelled =
      element.isConnected &&
      (!pressed || named === element) &&
      this.#peers.every(([peer, text]) => labelOf(peer) === text) &&
      keepsItsRow(element, this.#identity);
    const next =
      [...(named ? [named] : []), ...boxesAt(point)].find(isIt) ??
      (relabelled ? element : 'point' in this.aim && !pressed && !element.isConnected && named);
    if (!next) return false;
    this.element = next;
    this.#identity = identifier()(next);
    return true;
  }

  /** After `follow` has failed: whether something else has taken the target's place. If not, it has only gone. */
  wasReplaced(point: Point): boolean {
    const isNewLookAlike = (box: Element): boolean => looksLike(box, this.element) && !this.#ancestors.includes(box);
    return isVisible(this.element) || boxesAt(point).some(isNewLookAlike);
  }
}

function boxesAt(point: Point | undefined): Element[] {
  const hit = point && elementAt(point);
  return hit ? [hit, ...ancestorsOf(hit)] : [];
}
