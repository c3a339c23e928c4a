import type { Target } from '../../../protocol/model/target.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Found } from '../../messages/read-calls.ts';
import { folded, type Namer, namer, roleOf, wordingOf } from '../dom/naming.ts';
import { lookUp, refOf } from '../dom/refs.ts';
import { ancestorsOf, holds, isFrame, parentOf, queryAll } from '../dom/tree.ts';
import { showsSomething } from '../layout/painted.ts';
import { cardWidgets } from '../sensitive/printed-secrets.ts';
import { refuseValueProbe } from '../sensitive/value-probe.ts';
import { hintingTitleOf, printedRoleOf } from './element-line.ts';
import { elementsShowing, elementsShowingOnly, type TextMatch } from './page-text.ts';
import { standIns } from './styled-inputs.ts';

export function matching(selector: string): Element[] {
  refuseValueProbe(selector);
  try {
    return queryAll(selector);
  } catch {
    throw new TabshotError('INVALID_INPUT', 'target.selector is not a valid CSS selector.');
  }
}

const LABELLED = 'input, select, textarea, img, svg, [aria-label], [aria-labelledby], [title]';

function inPageOrder(elements: Element[]): Element[] {
  const wanted = new Set(elements);
  return wanted.size > 1 ? queryAll('*').filter((element) => wanted.has(element)) : elements;
}

/** The innermost elements that have the text, preferring those that have nothing else. `among` limits the search. */
function withText(
  among: Element[] | undefined,
  { text, named }: { text: string; named: boolean },
  shows: (element: Element) => boolean,
): { elements: Element[]; exact: boolean } {
  const wanted = folded(text);
  const nameOf = namer();
  const byName = new Map<Element, TextMatch>();
  for (const element of among?.filter((one) => named || one.matches(LABELLED)) ?? queryAll(LABELLED)) {
    const name = nameOf(element);
    const names = [name, element.getAttribute('placeholder') ?? '', hintingTitleOf(element, name)].map(folded);
    if (names.some((name) => name.includes(wanted))) byName.set(element, names.includes(wanted) ? 'whole' : 'part');
  }
  const hitsWith = (showing: Map<Element, TextMatch>): { element: Element; whole: boolean }[] =>
    (among ?? [...new Set([...showing.keys(), ...byName.keys()])])
      .filter((element) => (showing.has(element) || byName.has(element)) && shows(element))
      .map((element) => ({ element, whole: [showing.get(element), byName.get(element)].includes('whole') }));
  const quick = hitsWith(elementsShowingOnly(wanted));
  const hits = quick.some(({ whole }) => whole) ? quick : hitsWith(elementsShowing(wanted));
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
  const innermost = [...best].filter((element) => !outer.has(element) && !labelsAHit(element));
  return { elements: among ? innermost : inPageOrder(innermost), exact };
}

/** A snapshot prints these also for elements that have no role. */
const OWN_ROLES = /^(clickable|iframe|canvas|img)$/i;

/** Widgets keep the native control that they stand in for, hidden from screen readers. */
const hasRole = (element: Element, role: string): boolean =>
  [roleOf(element), OWN_ROLES.test(role) && printedRoleOf(element)].includes(role.toLowerCase()) &&
  element.getAttribute('aria-hidden') !== 'true';

/** A snapshot gives a styled input's role with the ref of its label, and a caller may give both. */
function inputShownAs(element: Element, role: string | undefined): Element {
  const control = role && element instanceof HTMLLabelElement && element.control;
  return control && standIns()(control) === element ? control : element;
}

/** What the first matches of a text said when they were found. */
const foundAs = new WeakMap<Element, string>();
const REMEMBERED_MATCHES = 20;

const stateOf = (element: Element, text: string, nameOf: Namer): string =>
  JSON.stringify([text, nameOf(element), wordingOf(element), element.getAttribute('placeholder'), element.textContent]);

/** Whether an element that `find` gave is sure to match still. It spares a search of the whole page. */
export function plainlyMatches(element: Element, { selector, text, role }: Target): boolean {
  if (!showsSomething(element) || (selector && !element.matches(selector)) || (role && !hasRole(element, role)))
    return false;
  if (!text) return true;
  const nameOf = namer();
  const isWhole = [wordingOf(element), nameOf(element)].some((words) => folded(words) === folded(text));
  return isWhole || foundAs.get(element) === stateOf(element, text, nameOf);
}

/** The visible elements of this document that match, `nth` aside. */
export function find({ ref, selector, text, role: given }: Target): Found {
  // A snapshot's line of text begins with this word.
  const role = text && given === 'text' ? undefined : given;
  const byRef = ref === undefined ? undefined : lookUp(ref);
  if (ref !== undefined && !byRef) return { refs: [], frames: [], exact: false };
  // A selector names the very element, while a role or a text names what a person sees of it.
  const standInFor = selector ? undefined : standIns();
  const shownAs = (element: Element): Element => standInFor?.(element) ?? element;
  const shows = (element: Element): boolean => showsSomething(shownAs(element));
  const all = selector ? matching(selector) : byRef ? [inputShownAs(byRef, role)] : role ? queryAll('*') : undefined;
  const among = all?.filter(
    (element) => (!byRef || !selector || element === byRef) && (!role || hasRole(element, role)),
  );
  const { elements, exact } = text
    ? withText(among, { text, named: role !== undefined }, shows)
    : { elements: among?.filter(shows) ?? [], exact: false };
  const shown = [...new Set(elements.map(shownAs))];
  const nameOf = namer();
  if (text) for (const one of shown.slice(0, REMEMBERED_MATCHES)) foundAs.set(one, stateOf(one, text, nameOf));
  const refsOf = (some: Element[]): string[] => some.map((element) => refOf(element));
  return { refs: refsOf(shown), frames: refsOf(shown.filter(isFrame)), exact };
}

/** The refs of the elements that match, `nth` aside, whether or not they show. A text is looked for in their markup. */
export function findHidden({ ref, selector = '*', text, role }: Target): string[] {
  const byRef = ref === undefined ? undefined : lookUp(ref);
  const fits = (element: Element): boolean => (!ref || element === byRef) && (!role || hasRole(element, role));
  const among = matching(selector).filter(fits);
  const textOf = (element: Element): string => folded(element.getAttribute('aria-label') ?? element.textContent ?? '');
  // A search in a widget that draws a card would tell its digits one by one, and so would one in a text area.
  const secret = [...(cardWidgets() ?? []), ...queryAll('textarea, script, style')];
  const isSearched = (element: Element): boolean => !secret.some((one) => holds(one, element) || holds(element, one));
  const hits = text ? among.filter((element) => textOf(element).includes(folded(text)) && isSearched(element)) : among;
  const outer = new Set(text ? hits.flatMap((element) => [...ancestorsOf(element)]) : []);
  return hits.filter((element) => !outer.has(element)).map((element) => refOf(element));
}
