import { breaksLine, isRendered, shownChildren } from '../dom/naming.ts';

export type TextMatch = 'whole' | 'part';

interface Span {
  element: Element;
  start: number;
  end: number;
  gap: string;
  shows: boolean;
}

/** The page's visible text in lower case, and the stretch of it that each element holds, in order of their starts. */
function readPage(): { text: string; spans: Span[] } {
  const pieces: string[] = [];
  const spans: Span[] = [];
  const open: Span[] = [];
  let length = 0;
  const add = (raw: string): void => {
    const spaced = raw.replace(/\s+/g, ' ').toLowerCase();
    const piece = pieces.at(-1)?.endsWith(' ') ? spaced.trimStart() : spaced;
    if (piece) pieces.push(piece);
    length += piece.length;
  };
  // Null stands for the end of the innermost open element.
  const stack: (Node | null)[] = [document.documentElement];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (node === null) {
      const span = open.pop();
      if (span) span.end = length;
      add(span?.gap ?? '');
    } else if (node instanceof Text) {
      if (open.at(-1)?.shows) add(node.data);
    } else if (
      node instanceof Element &&
      isRendered(node) &&
      !node.matches('textarea, select:not([size], [multiple])')
    ) {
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
  const { text, spans } = readPage();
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
