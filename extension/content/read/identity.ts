// What an element stands for. A list that reuses its rows keeps an element and gives it another row's content, so
// being the same element is not enough.

import type { Identity } from '../../messages/input-calls.ts';
import { holdsValue } from '../dom/fields.ts';
import { isElement, isText } from '../dom/kinds.ts';
import { collapsed, type Namer, namer, roleOf, shownChildren, wordingOf } from '../dom/naming.ts';
import { giveRef, refOf, versionOfRef } from '../dom/refs.ts';
import { ancestorsOf } from '../dom/tree.ts';

const MAX_LEVELS = 8;
/** A box with more nodes than this is a part of the page and not a row. */
const MAX_ROW_NODES = 400;
const MAX_NEIGHBOURS = 20;

/** The pieces of text in a box, without what its fields hold. Undefined when it is too large for a row. */
function textsIn(box: Element): string[] | undefined {
  const texts: string[] = [];
  const stack: Node[] = [box];
  for (let node = stack.pop(), count = 0; node; node = stack.pop()) {
    if (++count + stack.length > MAX_ROW_NODES) return undefined;
    if (isText(node)) texts.push(node.data);
    if (!isElement(node) || node.matches('script, style')) continue;
    const label = node.getAttribute('aria-label') ?? node.getAttribute('alt');
    if (label) texts.push(label);
    if (!holdsValue(node)) for (const child of shownChildren(node, MAX_ROW_NODES)) stack.push(child);
  }
  return texts.map(collapsed).filter(Boolean);
}

/** The body has no neighbours, so it is no row. */
const boxesAround = (element: Element): Element[] =>
  [element, ...ancestorsOf(element)].slice(0, MAX_LEVELS).filter((box) => !box.contains(document.body));

/** A table row goes by its cells, any of which may tick, so it is compared as a row only. */
const nameIn = (element: Element, nameOf: Namer): string =>
  roleOf(element) === 'row' ? '' : nameOf(element) || wordingOf(element);

export type Identifier = (element: Element) => Identity;

/** Takes identities during one call, reading each box once. */
export function identifier(nameOf: Namer = namer()): Identifier {
  const read = new Map<Element, string[] | undefined>();
  const taken = new Map<Element, Identity>();
  return (element) => {
    const known = taken.get(element);
    if (known) return known;
    const boxes: string[][] = [];
    for (const box of boxesAround(element)) {
      if (!read.has(box)) read.set(box, textsIn(box));
      const texts = read.get(box);
      if (!texts) break;
      boxes.push(texts);
    }
    const identity = { name: nameIn(element, nameOf), boxes };
    taken.set(element, identity);
    return identity;
  };
}

/** The rows beside `box` that have an element like `element`. */
function neighboursOf(box: Element, { localName }: Element): Element[] {
  const siblings: Element[] = [];
  for (const step of ['previousElementSibling', 'nextElementSibling'] as const) {
    for (let one = box[step], left = MAX_NEIGHBOURS; one && left > 0; one = one[step]) {
      if (one.localName !== box.localName) continue;
      siblings.push(one);
      left--;
    }
  }
  return siblings.filter((one) => one.matches(localName) || (one.shadowRoot ?? one).querySelector(localName));
}

/** A row may tick or gain a message. It is another row once nothing that set it apart is left, or a neighbour has more. */
function isOtherRow(box: Element, before: string[], element: Element): boolean {
  const keptIn = (row: Element): string[] => {
    const texts = new Set(textsIn(row) ?? (row === box ? before : []));
    return before.filter((text) => texts.has(text));
  };
  const kept = keptIn(box);
  if (kept.length === before.length) return false;
  const others = neighboursOf(box, element).map(keptIn);
  if (others.length === 0) return false;
  const isShared = (text: string): boolean => others.some((texts) => texts.includes(text));
  return kept.every(isShared) || others.some(({ length }) => length > kept.length);
}

const isInOtherRow = (element: Element, boxes: string[][]): boolean =>
  boxesAround(element).some((box, level) => boxes[level] && isOtherRow(box, boxes[level], element));

/** Whether the element still stands for what it did. A field's label may gain or lose a message at its end. */
export function hasIdentity(element: Element, { name, boxes }: Identity, nameOf: Namer = namer()): boolean {
  const [shorter = '', longer = ''] = [name, nameIn(element, nameOf)].sort((a, b) => a.length - b.length);
  if (shorter !== longer && !(holdsValue(element) && longer.startsWith(`${shorter} `))) return false;
  return !isInOtherRow(element, boxes);
}

/** Whether the element is in the row that it was in, whatever it says itself by now. */
export function keepsItsRow(element: Element, { boxes }: Identity): boolean {
  const [own = []] = boxes;
  return !isInOtherRow(
    element,
    boxes.map((texts) => texts.filter((text) => !own.includes(text))),
  );
}

/** The usual case, which needs no second look at the page. */
const isUnchanged = (was: Identity, now: Identity): boolean =>
  was.name === now.name &&
  was.boxes.every((texts, level) => texts.every((text, at) => text === now.boxes[level]?.[at]));

/** What each element stood for when an agent was given a ref to it. The index is the ref's version. */
const shown = new WeakMap<Element, Identity[]>();

/** Gives refs for an agent during one call. An element that has come to stand for something else gets a new one. */
export function refsToShow(nameOf: Namer = namer(), identityOf = identifier(nameOf)): (element: Element) => string {
  return (element) => {
    const versions = versionsOf(element);
    shown.set(element, versions);
    const latest = versions.at(-1);
    const now = identityOf(element);
    if (latest && (isUnchanged(latest, now) || hasIdentity(element, latest, nameOf))) versions.pop();
    return refOf(element, versions.push(now) - 1);
  };
}

export const wasShown = (element: Element): boolean => shown.has(element);

/** Gives an element the ref of the one that it has replaced, and what that stood for (places.ts). */
export function handOver(ref: string, successor: Element, versions: Identity[]): void {
  giveRef(ref, successor);
  shown.set(successor, versions);
}

export const versionsOf = (element: Element): Identity[] => shown.get(element) ?? [];

/** What the element stood for when this ref to it was shown. */
export const identityShownAs = (ref: string, element: Element): Identity | undefined =>
  shown.get(element)?.[versionOfRef(ref)];
