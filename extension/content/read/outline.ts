// One document's part of a snapshot.
import type { Line } from '../../messages/read-calls.ts';
import { holdsValue, isDisabled, isInput, isInValue, isReadOnly } from '../dom/fields.ts';
import { focused, isFocusable } from '../dom/focused.ts';
import {
  breaksLine,
  collapsed,
  isRendered,
  type Namer,
  namer,
  roleOf,
  shownChildren,
  wordingOf,
} from '../dom/naming.ts';
import { refOf } from '../dom/refs.ts';
import { isFrame, isVisible } from '../dom/tree.ts';
import { refsToShow } from './identity.ts';

const LISTED_OPTIONS = 30;
const MAX_TEXT = 2000;
const MAX_DEPTH = 20;
/** Roles that would cost a line and tell a model nothing. Their content is still read. */
const SILENT =
  /^(generic|none|presentation|document|paragraph|rowgroup|separator|listitem|cell|term|definition|legend)$/;
const NEEDS_NAME = /^(img|region|group|figure)$/;
/** Roles whose content is their name. */
const LEAF = /^(button|link|heading|checkbox|radio|switch|tab|option|menuitem\w*|\w+header|img)$/;

function statesOf(element: Element): string[] {
  const aria = (name: string): string | null => element.getAttribute(`aria-${name}`);
  const details = element.localName === 'summary' ? element.closest('details') : null;
  const expanded = details ? `${details.open}` : aria('expanded');
  const states = {
    checked: (isInput(element, 'checkbox', 'radio') && element.checked) || aria('checked') === 'true',
    mixed: element.matches('[type="checkbox"]:indeterminate') || aria('checked') === 'mixed',
    pressed: aria('pressed') === 'true',
    selected: aria('selected') === 'true' && roleOf(element) !== 'option',
    expanded: expanded === 'true',
    collapsed: expanded === 'false',
    disabled: isDisabled(element),
    readonly: isReadOnly(element),
    required: element.hasAttribute('required') || aria('required') === 'true',
    invalid: aria('invalid') === 'true' || element.matches(':user-invalid'),
    focused: element === focused() && element !== document.body,
  };
  const level = /^h([1-6])$/.exec(element.localName)?.[1];
  const type =
    element instanceof HTMLInputElement &&
    /password|date|time|month|week|file|color/.test(element.type) &&
    element.type;
  const on = Object.entries(states).flatMap(([name, holds]) => (holds ? name : []));
  return [...(level ? [`level=${level}`] : []), ...(type ? [`type=${type}`] : []), ...on];
}

function optionsOf({ options }: HTMLSelectElement): string {
  const labels = [...options].slice(0, LISTED_OPTIONS).map(({ label }) => JSON.stringify(label.slice(0, 80)));
  const more = options.length - labels.length;
  return ` options: ${labels.join(', ')}${more ? ` and ${more} more` : ''}`;
}

/** An element's own line, if it has one, and whether that line says all there is. */
function entryOf(
  element: Element,
  style: CSSStyleDeclaration,
  nameOf: Namer,
  refToShow: (element: Element) => string,
): { text: string; whole: boolean } | undefined {
  const stated = isFrame(element) ? 'iframe' : roleOf(element);
  const pointedAt =
    style.cursor === 'pointer' && getComputedStyle(element.parentElement ?? element).cursor !== 'pointer';
  const acts = isFocusable(element) || element.hasAttribute('onclick') || (pointedAt && element.localName !== 'label');
  const role = stated && !SILENT.test(stated) ? stated : acts ? 'clickable' : undefined;
  if (!role || (!isVisible(element) && (acts || LEAF.test(role)))) return undefined;
  const leaf = LEAF.test(role) || role === 'clickable';
  const name = role === 'row' ? '' : nameOf(element) || (leaf ? wordingOf(element) : '');
  if (!name && !acts && NEEDS_NAME.test(role)) return undefined;
  const marks = [...statesOf(element), `ref=${refToShow(element)}`].map((mark) => `[${mark}]`).join(' ');
  const options = element instanceof HTMLSelectElement ? optionsOf(element) : '';
  const plain = leaf && name.length < 200 && !element.querySelector('a[href], button, input, select, textarea, [role]');
  return { text: `${role.slice(0, 40)}${name && ` ${JSON.stringify(name)}`} ${marks}${options}`, whole: plain };
}

/** The lines for `root` and what is in it. It stops once they pass `maxChars`. */
export function outline(root: Element, maxChars: number): Line[] {
  const nameOf = namer();
  const refToShow = refsToShow(nameOf);
  const lines: Line[] = [];
  let room = maxChars;
  let words = '';
  const add = (line: Line): void => {
    lines.push(line);
    room -= line.text.length + 2 * line.depth + 3;
  };
  const endText = (depth: number): void => {
    const text = collapsed(words);
    words = '';
    // Long text goes on over several lines, so that a cut loses only its end.
    for (let at = 0; at < text.length && room >= 0; at += MAX_TEXT) {
      add({ depth, text: `text ${JSON.stringify(text.slice(at, at + MAX_TEXT))}` });
    }
  };

  // An entry without a node ends a run of text.
  const stack: { node?: Node; depth: number; shows?: boolean }[] = [{ depth: 0 }, { node: root, depth: 0 }];
  for (let next = stack.pop(); next && room >= 0; next = stack.pop()) {
    const { node, depth } = next;
    if (!node) endText(depth);
    else if (node instanceof Text && next.shows) words += node.data;
    if (!(node instanceof Element) || !isRendered(node) || node.hasAttribute('inert')) continue;
    const style = getComputedStyle(node);
    const visible = style.visibility === 'visible';
    const entry = visible ? entryOf(node, style, nameOf, refToShow) : undefined;
    const inner = entry ? Math.min(depth + 1, MAX_DEPTH) : depth;
    if (entry || breaksLine(node, style)) {
      endText(depth);
      stack.push({ depth: inner });
    }
    if (entry) add({ depth, text: entry.text, frame: isFrame(node) ? refOf(node) : undefined });
    if (entry?.whole || (node === root ? isInValue(node) : holdsValue(node)) || isFrame(node)) continue;
    // A label's words are in its field's name.
    const control = node instanceof HTMLLabelElement ? node.control : null;
    const shows = visible && !(control && isVisible(control));
    for (const child of shownChildren(node).reverse()) stack.push({ node: child, depth: inner, shows });
  }
  return lines;
}
