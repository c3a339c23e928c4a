import type { Target } from '../../../protocol/model/target.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import { collapsed, namer, roleOf, wordingOf } from '../dom/naming.ts';
import { lookUp, refOf } from '../dom/refs.ts';
import { parentOf, walk } from '../dom/tree.ts';
import { showsSomething } from '../layout/painted.ts';
import { refuseValueProbe } from '../sensitive/value-probe.ts';
import { elementsShowing } from './page-text.ts';

const folded = (text: string): string => collapsed(text).toLowerCase();

export function matching(selector: string | undefined): Element[] {
  refuseValueProbe(selector ?? '');
  const found: Element[] = [];
  try {
    walk(document.documentElement, (element) => void ((!selector || element.matches(selector)) && found.push(element)));
  } catch {
    throw new TabshotError('INVALID_INPUT', 'target.selector is not a valid CSS selector.');
  }
  return found;
}

const LABELLED = 'input, select, textarea, img, svg, [aria-label], [aria-labelledby], [title]';

/** The innermost elements that have the text, preferring those that have nothing else. */
function withText(elements: Element[], text: string, named: boolean): { elements: Element[]; exact: boolean } {
  const wanted = folded(text);
  const showing = elementsShowing(wanted);
  const nameOf = namer();
  const hits = elements.flatMap((element) => {
    const labelled = named || element.matches(LABELLED);
    const names = labelled ? [nameOf(element), element.getAttribute('placeholder') ?? ''].map(folded) : [];
    const hit = (showing.has(element) || names.some((name) => name.includes(wanted))) && showsSomething(element);
    return hit ? [{ element, whole: showing.get(element) === 'whole' || names.includes(wanted) }] : [];
  });
  const exact = hits.some(({ whole }) => whole);
  const best = new Set(hits.filter(({ whole }) => whole === exact).map(({ element }) => element));
  const outer = new Set<Element>();
  for (const element of best) {
    for (let at = parentOf(element); at && !outer.has(at); at = parentOf(at)) outer.add(at);
  }
  // A label and its field are one thing to the caller.
  const labelsAHit = (element: Element): boolean => {
    const control = element.closest('label')?.control;
    return !!control && control !== element && best.has(control);
  };
  return { elements: [...best].filter((element) => !outer.has(element) && !labelsAHit(element)), exact };
}

/** Widgets keep the native control that they stand in for, hidden from screen readers. */
const hasRole = (element: Element, role: string): boolean =>
  roleOf(element) === role.toLowerCase() && element.getAttribute('aria-hidden') !== 'true';

/** Whether an element that `find` gave is sure to match still. It spares a search of the whole page. */
export function plainlyMatches(element: Element, { selector, text, role }: Target): boolean {
  if (!showsSomething(element) || (selector && !element.matches(selector)) || (role && !hasRole(element, role)))
    return false;
  return !text || folded(wordingOf(element)) === folded(text) || folded(namer()(element)) === folded(text);
}

/** The visible elements of this document that match, `nth` aside. */
export function find({ ref, selector, text, role }: Target): { refs: string[]; exact: boolean } {
  const byRef = ref === undefined ? undefined : lookUp(ref);
  if (ref !== undefined && !byRef) return { refs: [], exact: false };
  const candidates = (byRef && !selector ? [byRef] : matching(selector)).filter(
    (element) => (!byRef || element === byRef) && (!role || hasRole(element, role)),
  );
  const { elements, exact } = text
    ? withText(candidates, text, role !== undefined)
    : { elements: candidates.filter(showsSomething), exact: false };
  return { refs: elements.map((element) => refOf(element)), exact };
}
