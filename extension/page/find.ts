import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import { TabshotError } from '../../protocol/errors.ts';
import type { Target } from '../../protocol/target.ts';
import { lookUp, refOf } from './refs.ts';
import { ancestorsOf, isVisible, walk } from './tree.ts';

const folded = (text: string): string => text.replace(/\s+/g, ' ').trim().toLowerCase();

function matching(selector: string | undefined): Element[] {
  const found: Element[] = [];
  try {
    walk(document.documentElement, (element) => void ((!selector || element.matches(selector)) && found.push(element)));
  } catch {
    throw new TabshotError('INVALID_INPUT', 'target.selector is not a valid CSS selector.');
  }
  return found;
}

function textsOf(element: Element, named: boolean): string[] {
  const labelled = named || element.matches('input, select, textarea, img, [aria-label], [aria-labelledby], [title]');
  const own = element.matches('textarea, select') ? '' : element.textContent;
  return [own, labelled ? computeAccessibleName(element) : '', element.getAttribute('placeholder')].map((text) =>
    folded(text ?? ''),
  );
}

/** The innermost elements that have the text, preferring those that have nothing else. */
function withText(elements: Element[], text: string, named: boolean): { elements: Element[]; exact: boolean } {
  const wanted = folded(text);
  const hits = elements
    .map((element) => ({ element, texts: textsOf(element, named) }))
    .filter(({ element, texts }) => texts.some((own) => own.includes(wanted)) && isVisible(element));
  const whole = hits.filter(({ texts }) => texts.includes(wanted));
  const best = (whole.length ? whole : hits).map(({ element }) => element);
  const outer = new Set(best.flatMap((element) => [...ancestorsOf(element)]));
  return { elements: best.filter((element) => !outer.has(element)), exact: whole.length > 0 };
}

/** The visible elements of this document that match, `nth` aside. */
export function find({ ref, selector, text, role }: Target): { refs: string[]; exact: boolean } {
  const byRef = ref === undefined ? undefined : lookUp(ref);
  if (ref !== undefined && !byRef) return { refs: [], exact: false };
  const candidates = (byRef && !selector ? [byRef] : matching(selector)).filter(
    (element) => (!byRef || element === byRef) && (!role || getRole(element) === role.toLowerCase()),
  );
  const { elements, exact } = text
    ? withText(candidates, text, role !== undefined)
    : { elements: candidates.filter(isVisible), exact: false };
  return { refs: elements.map(refOf), exact };
}
