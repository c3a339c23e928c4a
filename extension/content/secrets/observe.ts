// The facts of a document that an observation is made from. The host reduces their text; none is a field's value.

import type { SeenControl, SeenDocument, SeenOption, Wording } from '../../../protocol/calls/secrets.ts';
import { CONTROL_ROLES } from '../../../protocol/model/control-roles.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { currentValue, isDisabled, isInput, isInValue, takesText } from '../dom/fields.ts';
import { breaksLine, type Namer, namer, roleOf, wordingOf } from '../dom/naming.ts';
import { elementOf, refOf } from '../dom/refs.ts';
import { ancestorsOf, isVisible, walk } from '../dom/tree.ts';
import { isCombobox, listOf, optionsIn, ownText, shownChoice, twinOf } from '../forms/combobox.ts';
import { find } from '../read/find.ts';
import { wasFilled } from './forwarding.ts';
import { errorBoxReader, hasSignIn, hasSignOut, isErrorPage, isNews } from './page-signs.ts';
import { type PurposeReader, purposeReader } from './purpose.ts';

/** Far above any real label, since where a text is cut would tell the length of a value in it. */
const MAX_TEXT = 20_000;
const MAX_FIELDS = 100;
const MAX_LINKS = 100;
const MAX_OPTIONS = 300;
const MAX_TEXTS = 40;
const MAX_WORDINGS = 2000;
const MAX_NAMES = 3000;
const FEW_ELEMENTS = 12;

const NOTICES = '[role="status"], [aria-live="polite"], [class*="success" i]';
const CAPTCHA = /captcha|turnstile|challenges\./i;
const AMOUNT = /\p{Sc}|\d[.,]\d\d|\d\s?([A-Z]{3}|kr|zł|Kč|Ft|円|元)|([A-Z]{3}|kr\.?|Rs\.?|Fr\.)\s?\d/u;
/** What an input mask shows before anything is typed. */
const BARE_MASK = /^[\s/().-]*_[\s_/().-]*$/;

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

export function optionsOf(select: HTMLSelectElement): SeenOption[] {
  return [...select.options].map((option) => ({ ref: refOf(option), label: option.label.slice(0, MAX_TEXT) }));
}

function isEmpty(control: Element): boolean | undefined {
  if (control instanceof HTMLSelectElement) return control.value === '';
  if (isCombobox(control)) return twinOf(control)?.value === '' || shownChoice(control).length === 0;
  if (!takesText(control)) return undefined;
  return currentValue(control) === '' || (!wasFilled(control) && BARE_MASK.test(currentValue(control)));
}

function seeControl(control: Element, nameOf: Namer, purposeOf: PurposeReader): SeenControl[] {
  const role = controlRole(control);
  const clickTarget = role && clickTargetOf(control);
  // A select of the page's own making keeps an unseen input beside it.
  if (!role || !clickTarget || (isInput(control, 'text') && control.ariaHidden === 'true')) return [];
  const empty = isEmpty(control);
  return [
    {
      ref: refOf(clickTarget),
      role,
      purpose: empty === undefined ? undefined : purposeOf(control),
      label: nameOf(control),
      options: control instanceof HTMLSelectElement ? optionsOf(control).slice(0, MAX_OPTIONS) : undefined,
      empty,
      checked: /checkbox|radio|switch/.test(role) ? currentValue(control) === 'true' : undefined,
      invalid: isInvalid(control, empty),
      disabled: isDisabled(control),
    },
  ];
}

function seeControls(all: Element[]): SeenControl[] {
  const nameOf = namer(MAX_TEXT);
  const purposeOf = purposeReader(nameOf);
  // The rows of an open list are its options, whether or not the page gives them that role.
  const rows = new Map<Element, SeenControl['purpose']>();
  for (const combobox of all.filter((element) => isCombobox(element) && element.ariaExpanded === 'true')) {
    const list = listOf(combobox);
    for (const row of list ? optionsIn(list) : []) rows.set(row, purposeOf(combobox));
  }
  return all.flatMap((element): SeenControl[] => {
    if (!rows.has(element)) return seeControl(element, nameOf, purposeOf);
    const states = { invalid: false, disabled: isDisabled(element) };
    return [{ ref: refOf(element), role: 'option', purpose: rows.get(element), label: textOf(element), ...states }];
  });
}

/** A page's many links or options must not crowd out its form. */
function bounded(controls: SeenControl[]): SeenControl[] {
  const room = { links: MAX_LINKS, options: MAX_OPTIONS, fields: MAX_FIELDS };
  return controls.filter(
    ({ role }) =>
      room[role === 'link' || role === 'menuitem' ? 'links' : role === 'option' ? 'options' : 'fields']-- > 0,
  );
}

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
  const boxes = (test: (element: Element) => unknown): Element[] => {
    const shown = (element: Element): boolean =>
      !isInValue(element) && !element.querySelector('input, select, textarea') && isVisible(element);
    const matching = new Set(all.filter((element) => test(element) && shown(element)));
    const outermost = [...matching].filter(
      (element) => ![...ancestorsOf(element)].some((outer) => matching.has(outer)),
    );
    return outermost.slice(0, MAX_TEXTS);
  };
  const errorKindOf = errorBoxReader(all);
  const amounts = all.filter((element) => AMOUNT.test(ownText(element)) && !isInValue(element) && isVisible(element));
  return {
    origin,
    loadedAt: performance.timeOrigin,
    parsed: document.readyState !== 'loading',
    controls: bounded(seeControls(all)),
    headings: boxes((element) => element.matches('h1, h2, h3, [role="heading"]')).map(textOf),
    errors: boxes(errorKindOf).map((box) => ({ kind: errorKindOf(box) ?? 'message', text: textOf(box) })),
    bareText: document.body?.querySelectorAll('*').length <= FEW_ELEMENTS ? textOf(document.body) : '',
    notices: boxes((element) => element.matches(NOTICES) || isNews(element)).map(textOf),
    isErrorPage: isErrorPage(),
    hasSignIn: hasSignIn(all),
    hasSignOut: hasSignOut(all),
    hasPostForm: all.some((field) => takesText(field) && field.matches('form[method="post" i] *') && isVisible(field)),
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
