import { hasTag, isElement, isText } from '../dom/kinds.ts';
import { breaksLine, isRendered, shownChildren } from '../dom/naming.ts';
import { allOpenRoots, parentOf } from '../dom/tree.ts';
import { cardWidgets, isTextOnly } from '../sensitive/printed-secrets.ts';

export type TextMatch = 'whole' | 'part';

interface TextSpan {
  element: Element;
  start: number;
  end: number;
  gap: string;
  shows: boolean;
}

/** A search in a widget that draws a card would tell its digits one by one. */
const unsearchedCards = (): Element[] => cardWidgets()?.filter(isTextOnly) ?? [];

const hidesItsText = (element: Element, cards: Element[]): boolean =>
  cards.includes(element) ||
  hasTag(element, 'textarea') ||
  (hasTag(element, 'select') && !element.matches('[size], [multiple]'));

/** The visible text in lower case, and the stretch of it that each element holds, in order of their starts. */
function readText(root: Element, cards: Element[], maxLength = Infinity): { text: string; spans: TextSpan[] } {
  const pieces: string[] = [];
  const spans: TextSpan[] = [];
  const open: TextSpan[] = [];
  let length = 0;
  const add = (raw: string): void => {
    const spaced = raw.replace(/\s+/g, ' ').toLowerCase();
    const piece = pieces.at(-1)?.endsWith(' ') ? spaced.trimStart() : spaced;
    if (piece) pieces.push(piece);
    length += piece.length;
  };
  // Null stands for the end of the innermost open element.
  const stack: (Node | null)[] = [root];
  for (let node = stack.pop(); node !== undefined && length <= maxLength; node = stack.pop()) {
    if (node === null) {
      const span = open.pop();
      if (span) span.end = length;
      add(span?.gap ?? '');
    } else if (isText(node)) {
      if (open.at(-1)?.shows) add(node.data);
    } else if (isElement(node) && isRendered(node) && !hidesItsText(node, cards)) {
      const style = getComputedStyle(node);
      const gap = breaksLine(node, style) ? ' ' : '';
      add(gap);
      const span = { element: node, start: length, end: length, gap, shows: style.visibility === 'visible' };
      spans.push(span);
      open.push(span);
      stack.push(null);
      for (const child of shownChildren(node).reverse()) stack.push(child);
    }
  }
  return { text: pieces.join(''), spans };
}

/** The elements whose visible text has `wanted`, which is in lower case. One pass, however deep the page. */
export function elementsShowing(wanted: string): Map<Element, TextMatch> {
  const { text, spans } = readText(document.documentElement, unsearchedCards());
  const found = new Map<Element, TextMatch>();
  let next = text.indexOf(wanted);
  for (const { element, start, end } of spans) {
    if (next >= 0 && next < start) next = text.indexOf(wanted, start);
    if (next < 0) break;
    if (next + wanted.length > end) continue;
    const whole = end - start <= wanted.length + 2 && text.slice(start, end).trim() === wanted;
    found.set(element, whole ? 'whole' : 'part');
  }
  return found;
}

/** The elements that show other text than their `textContent`: shadow hosts, slots, and what is around them. */
function composedElements(): Set<Element> {
  const composed = new Set<Element>();
  for (const root of allOpenRoots()) {
    for (const start of [root.host, ...root.querySelectorAll('slot')]) {
      for (let at: Element | null = start; at && !composed.has(at); at = parentOf(at)) composed.add(at);
    }
  }
  return composed;
}

function hasInOrder(text: string, letters: string[]): boolean {
  let next = 0;
  for (const letter of letters) {
    next = text.indexOf(letter, next) + 1;
    if (next === 0) return false;
  }
  return true;
}

/**
 * The elements whose visible text is `wanted` and nothing else. This is much quicker than `elementsShowing`: an element
 * whose `textContent` lacks the letters in their order cannot show them, so nothing in it is looked at.
 */
export function elementsShowingOnly(wanted: string): Map<Element, TextMatch> {
  // The lower case of a sigma depends on the letter after it.
  const letters = [...wanted.replace(/[\sσς]/g, '')];
  const composed = composedElements();
  const cards = unsearchedCards();
  const found = new Map<Element, TextMatch>();
  const stack: Node[] = [document.documentElement];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (!isElement(node)) continue;
    if (!composed.has(node) && !hasInOrder((node.textContent ?? '').toLowerCase(), letters)) continue;
    if (!isRendered(node) || hidesItsText(node, cards)) continue;
    if (readText(node, cards, wanted.length + 2).text.trim() === wanted) found.set(node, 'whole');
    for (const child of shownChildren(node).reverse()) stack.push(child);
  }
  return found;
}
