// An element's own line in a snapshot.

import { holdsValue, isDisabled, isInput, isReadOnly } from '../dom/fields.ts';
import { focused, isFocusable } from '../dom/focused.ts';
import { hasTag } from '../dom/kinds.ts';
import { type Namer, roleOf, wordingOf } from '../dom/naming.ts';
import { isFrame } from '../dom/tree.ts';
import { showsSomething } from '../layout/painted.ts';
import { contentOf } from './field-content.ts';
import { iconOf, isStyledPicture } from './icons.ts';
import type { StandIns } from './styled-inputs.ts';
import { statedRowCount } from './unrendered-rows.ts';

const LISTED_OPTIONS = 30;
const MAX_ADDRESS = 2000;
/** Roles that would cost a line and tell a model nothing. Their content is still read. */
const SILENT =
  /^(generic|none|presentation|document|paragraph|rowgroup|separator|listitem|term|definition|legend|caption)$/;
const NATIVE_TWIN = ':is(input, select, textarea)[tabindex="-1"]';
/** A name that is no more than a sign or two, as that of a button with an icon is. */
const SIGN = /^.{0,2}$|^\P{L}*$/u;
const NEEDS_NAME = /^(img|region|group|figure)$/;
/** Roles that are known by the words in them. */
const WORDED = /^(button|link|heading|checkbox|radio|switch|tab|option|menuitem\w*|treeitem|tooltip|\w+header)$/;
/** Roles whose content is data, and makes no name. */
const HOLDS_DATA = /^(row|cell|gridcell|clickable)$/;

export interface ElementLine {
  role: string;
  name: string;
  /** Whether the name is only the words in the element, which the lines below it may say better. */
  isNamedByContent: boolean;
  /** Whether a person can press or focus it. */
  acts: boolean;
  /** A mark that stands in for a name. */
  hint?: string;
  /** What follows the name, each in brackets. */
  marks: string[];
  /** Absent for a line that has no ref. */
  element?: Element;
  /** What a field holds. */
  content: string;
  options: string;
  url?: string;
}

export interface Readers {
  nameOf: Namer;
  standInFor: StandIns;
}

function statesOf(element: Element, role: string, content: string): string[] {
  const aria = (name: string): string | null => element.getAttribute(`aria-${name}`);
  const details = element.localName === 'summary' ? element.closest('details') : null;
  const expanded = details ? `${details.open}` : aria('expanded');
  // The option that is chosen in a list of one choice is a field's value.
  const states = {
    checked: isInput(element, 'checkbox', 'radio') ? element.checked : aria('checked') === 'true',
    mixed: (isInput(element, 'checkbox') && element.indeterminate) || aria('checked') === 'mixed',
    pressed: aria('pressed') === 'true',
    selected:
      aria('selected') === 'true' && (role !== 'option' || element.closest('[aria-multiselectable="true"]') !== null),
    current: !/^(false)?$/.test(aria('current') ?? ''),
    expanded: expanded === 'true',
    collapsed: expanded === 'false',
    disabled: isDisabled(element),
    readonly: isReadOnly(element),
    required: element.hasAttribute('required') || aria('required') === 'true',
    invalid: aria('invalid') === 'true' || element.matches(':user-invalid'),
    filled: content !== '',
    focused: element === focused() && element !== document.body,
  };
  const level = role === 'heading' && (aria('level')?.match(/^\d$/)?.[0] ?? /^h([1-6])$/.exec(element.localName)?.[1]);
  const type =
    hasTag(element, 'input') && /password|date|time|month|week|file|color/.test(element.type) && element.type;
  const rows = statedRowCount(element);
  const on = Object.entries(states).flatMap(([name, holds]) => (holds ? name : []));
  return [level && `level=${level}`, type && `type=${type}`, rows && `rows=${rows}`, ...on].flatMap((one) => one || []);
}

function optionsOf({ options }: HTMLSelectElement): string {
  const labels = [...options].slice(0, LISTED_OPTIONS).map(({ label }) => JSON.stringify(label.slice(0, 80)));
  const more = options.length - labels.length;
  return ` options: ${labels.join(', ')}${more ? ` and ${more} more` : ''}`;
}

/** As short as it can be for one who knows the tab's address. The host redacts it. */
function addressOf(link: Element): string | undefined {
  const stated = link.localName === 'a' ? link.getAttribute('href') : null;
  const url = stated === null || stated === '#' ? null : URL.parse(stated, link.baseURI);
  if (!url || url.protocol === 'javascript:') return undefined;
  const isOwnSite = window === window.top && url.host !== '' && url.origin === location.origin;
  if (!isOwnSite || url.pathname.startsWith('//')) return url.href.slice(0, MAX_ADDRESS);
  const isOwnPage = url.pathname === location.pathname && url.search === location.search;
  return ((isOwnPage && url.hash) || url.pathname + url.search + url.hash).slice(0, MAX_ADDRESS);
}

function takesInput(element: Element, { cursor }: CSSStyleDeclaration): boolean {
  if (element.hasAttribute('onclick')) return true;
  // Code takes the focus only to be scrolled by keys.
  if (isFocusable(element)) return !element.matches('pre, code');
  const isPointedAt = cursor === 'pointer' && getComputedStyle(element.parentElement ?? element).cursor !== 'pointer';
  return isPointedAt && element.localName !== 'label';
}

/** The role that a snapshot prints. Beyond ARIA's there are `iframe`, `canvas` and `clickable`. */
export function printedRoleOf(element: Element, style = getComputedStyle(element)): string | undefined {
  const stated = isFrame(element) ? 'iframe' : roleOf(element);
  if (stated && !SILENT.test(stated)) return stated;
  if (hasTag(element, 'canvas')) return 'canvas';
  return takesInput(element, style) ? 'clickable' : isStyledPicture(element, style) ? 'img' : undefined;
}

export const hintingTitleOf = (element: Element, name: string): string =>
  (SIGN.test(name) && element.getAttribute('title')?.trim().slice(0, 80)) || '';

/** What tells a control from others where its name does not. */
function hintFor(element: Element, name: string): string | undefined {
  const title = hintingTitleOf(element, name);
  if (title && title !== name) return `title=${JSON.stringify(title)}`;
  const icon = !name && !holdsValue(element) && !isFrame(element) && element.localName !== 'canvas' && iconOf(element);
  return icon ? `icon=${JSON.stringify(icon)}` : undefined;
}

/** Undefined for an element that has no line. A label that stands in for its input has the input's line. */
export function elementLineOf(element: Element, style: CSSStyleDeclaration, readers: Readers): ElementLine | undefined {
  const { nameOf, standInFor } = readers;
  if (standInFor(element)) return undefined;
  const control = hasTag(element, 'label') && !element.hasAttribute('role') && element.control;
  const subject = control && standInFor(control) === element ? control : element;
  const role = printedRoleOf(subject, style);
  if (!role) return undefined;
  const acts = subject !== element || takesInput(element, style);
  if ((acts || WORDED.test(role) || /^(img|canvas)$/.test(role)) && !showsSomething(element)) return undefined;
  // Widgets hide their decoration from screen readers, and the native control that they stand in for.
  if (subject.getAttribute('aria-hidden') === 'true' && !isFrame(subject) && (!acts || subject.matches(NATIVE_TWIN)))
    return undefined;

  const isData = HOLDS_DATA.test(role);
  const isLabelled = (): boolean => subject.matches('[aria-label], [aria-labelledby]');
  const name = !isData || role === 'clickable' || isLabelled() ? nameOf(subject) : '';
  const hint = acts || (role === 'img' && isStyledPicture(element, style)) ? hintFor(subject, name) : undefined;
  if (!name && !acts && !hint && NEEDS_NAME.test(role)) return undefined;
  const isNamedByContent = name ? WORDED.test(role) && name === wordingOf(subject) : isData || WORDED.test(role);
  // A table's cells are many, and its rows have refs.
  const line = { role: role.slice(0, 40), name, isNamedByContent, acts, marks: [], content: '', options: '' };
  if (role === 'cell' && !acts) return line;
  const content = contentOf(subject);
  const marks = statesOf(subject, role, content);
  const options = hasTag(element, 'select') ? optionsOf(element) : '';
  return { ...line, element, hint, marks, content, options, url: addressOf(element) };
}

export const textOf = ({ role, name, hint, marks, options }: ElementLine, more: string[] = []): string =>
  `${role}${name && ` ${JSON.stringify(name)}`}${[...(hint ? [hint] : []), ...marks, ...more].map((mark) => ` [${mark}]`).join('')}${options}`;
