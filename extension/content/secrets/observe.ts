// The facts of a document that an observation is made from. The host reduces their text; none is a field's value.

import type { SeenControl, SeenDocument, Wording } from '../../../protocol/calls/secrets.ts';
import { CONTROL_ROLES } from '../../../protocol/model/control-roles.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { currentValue, isDisabled, isInput, isInValue, takesText } from '../dom/fields.ts';
import { breaksLine, type Namer, namer, roleOf, wordingOf } from '../dom/naming.ts';
import { elementOf, refOf } from '../dom/refs.ts';
import { ancestorsOf, isVisible, walk } from '../dom/tree.ts';
import { find } from '../read/find.ts';
import { fieldPurpose } from '../sensitive/field-purpose.ts';
import { factsOf } from '../sensitive/sensitive-fields.ts';

/** Far above any real label, since where a text is cut would tell the length of a value in it. */
const MAX_TEXT = 20_000;
const MAX_FIELDS = 100;
const MAX_LINKS = 100;
const MAX_OPTIONS = 300;
const MAX_TEXTS = 40;
const MAX_WORDINGS = 2000;
const MAX_NAMES = 3000;

const ERRORS =
  '[role="alert"], [aria-live="assertive"], [class*="error" i], [class*="invalid-feedback"], [class*="alert-danger"]';
const NOTICES = '[role="status"], [aria-live="polite"], [class*="success" i]';
const CAPTCHA = /captcha|turnstile|challenges\./i;
const AMOUNT = /\p{Sc}|\d[.,]\d\d|\d ?[A-Z]{3}|[A-Z]{3} ?\d/u;

const textOf = (element: Element): string => wordingOf(element, MAX_TEXT);

function everyElement(): Element[] {
  const all: Element[] = [];
  walk(document.documentElement, (element) => void all.push(element));
  return all;
}

export function idsAndClasses(): string[] {
  const names = everyElement().flatMap((element) => [element.getAttribute('id') ?? '', ...element.classList]);
  // No other name can be in a selector after a fill.
  return [...new Set(names)].filter((name) => /^[A-Za-z_-]{1,256}$/.test(name)).slice(0, MAX_NAMES);
}

const controlRole = (element: Element): SeenControl['role'] | undefined => {
  const role = element.localName === 'option' ? undefined : roleOf(element);
  return CONTROL_ROLES.find((known) => known === role);
};

/** What is clicked for a control: itself, or the label of a checkbox that hides behind one. */
function clickTargetOf(control: Element): Element | undefined {
  if (isVisible(control)) return control;
  return isInput(control, 'checkbox', 'radio') ? [...(control.labels ?? [])].find(isVisible) : undefined;
}

function isInvalid(control: Element, empty: boolean | undefined): boolean {
  const stated = control.getAttribute('aria-invalid');
  if (stated && stated !== 'false') return true;
  return control.matches(':user-invalid') || (empty === false && control.matches(':invalid'));
}

function seeControl(control: Element, nameOf: Namer): SeenControl[] {
  const role = controlRole(control);
  const clickTarget = role && clickTargetOf(control);
  if (!role || !clickTarget) return [];
  const select = control instanceof HTMLSelectElement ? control : undefined;
  const empty = select ? select.value === '' : takesText(control) ? currentValue(control) === '' : undefined;
  return [
    {
      ref: refOf(clickTarget),
      role,
      purpose: empty === undefined ? undefined : fieldPurpose(factsOf(control)),
      label: nameOf(control),
      options: select && [...select.options].slice(0, MAX_OPTIONS).map(({ label }) => label.slice(0, MAX_TEXT)),
      empty,
      checked: /checkbox|radio|switch/.test(role) ? currentValue(control) === 'true' : undefined,
      invalid: isInvalid(control, empty),
      disabled: isDisabled(control),
    },
  ];
}

/** A page's many links must not crowd out its form. */
function bounded(controls: SeenControl[]): SeenControl[] {
  const links = controls.filter(({ role }) => role === 'link' || role === 'menuitem').slice(0, MAX_LINKS);
  const rest = controls.filter(({ role }) => role !== 'link' && role !== 'menuitem').slice(0, MAX_FIELDS);
  const kept = new Set([...links, ...rest]);
  return controls.filter((control) => kept.has(control));
}

const ownText = (element: Element): string =>
  [...element.childNodes].map((node) => (node instanceof Text ? node.data : '')).join('');

/** The nearest box around an amount that has words too, or a term with its definition. */
function rowOf(amount: Element): string {
  const term = amount.closest('dd')?.previousElementSibling;
  if (term) return `${textOf(term)} ${textOf(amount.closest('dd') ?? amount)}`;
  const box = [amount, ...ancestorsOf(amount)].slice(0, 5).find((outer) => /\p{Ll}{3}|\p{L}{4}/u.test(textOf(outer)));
  // Tabs part the cells, which may have no space between them.
  return box instanceof HTMLElement
    ? [...box.childNodes]
        .map((node) => (node instanceof Element ? textOf(node) : node instanceof Text ? node.data : ''))
        .join('\t')
    : '';
}

export function observe(): SeenDocument {
  const all = everyElement();
  const nameOf = namer(MAX_TEXT);
  const texts = (selector: string): string[] => {
    const shown = (element: Element): boolean =>
      !isInValue(element) && !element.querySelector('input, select, textarea') && isVisible(element);
    const matching = new Set(all.filter((element) => element.matches(selector) && shown(element)));
    const outermost = [...matching].filter(
      (element) => ![...ancestorsOf(element)].some((outer) => matching.has(outer)),
    );
    return outermost.slice(0, MAX_TEXTS).map(textOf);
  };
  const amounts = all.filter((element) => AMOUNT.test(ownText(element)) && !isInValue(element) && isVisible(element));
  return {
    origin,
    controls: bounded(all.flatMap((element) => seeControl(element, nameOf))),
    headings: texts('h1, h2, h3, [role="heading"]'),
    errors: texts(ERRORS),
    notices: texts(NOTICES),
    rows: [...new Set(amounts.slice(-10 * MAX_TEXTS).map(rowOf))],
    captcha: all.some(
      (element) =>
        element instanceof HTMLIFrameElement &&
        CAPTCHA.test(element.src) &&
        !/size=invisible/.test(element.src) &&
        isVisible(element),
    ),
  };
}

/** The whole text of each candidate. With no other condition, those are the controls and the blocks of text. */
export function wordings(among: Target): Wording[] {
  const nameOf = namer(MAX_TEXT);
  const narrowed = among.ref ?? among.selector ?? among.role;
  const all = narrowed ? find(among).refs.map(elementOf) : everyElement();
  const blockOf = (element: Element): Element =>
    [element, ...ancestorsOf(element)].find(
      (outer) => controlRole(outer) ?? (outer.matches('label') || breaksLine(outer, getComputedStyle(outer))),
    ) ?? element;
  const blocks = narrowed
    ? all
    : [...new Set(all.filter((element) => ownText(element).trim() && !isInValue(element)).map(blockOf))];
  const controls = all.filter(controlRole).flatMap((control) => {
    const clickTarget = clickTargetOf(control);
    return clickTarget ? [{ element: clickTarget, text: nameOf(control), isControl: true }] : [];
  });
  const others = blocks
    .filter((block) => !controlRole(block) && (narrowed || !block.closest('label')?.control) && isVisible(block))
    .slice(0, MAX_WORDINGS)
    .map((element) => ({ element, text: textOf(element), isControl: false }));
  return [...controls.slice(0, MAX_WORDINGS), ...others].map(({ element, ...rest }) => ({
    ref: refOf(element),
    ...rest,
  }));
}
