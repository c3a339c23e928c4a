// Roles and accessible names. The standard's algorithm puts the values of fields into names, so this one differs there.

import { getRole } from 'dom-accessibility-api';
import { holdsValue, isEditable, isInput, isInputButton, isInValue } from './fields.ts';
import { hasTag, isElement, isText } from './kinds.ts';
import { rootOf } from './tree.ts';

const MAX_NAME = 300;
/** Bounds the work for one name, so that naming every element of a page stays linear. */
const MAX_NAME_NODES = 300;

const NAMED_BY_CONTENT =
  /^(button|link|heading|checkbox|radio|switch|tab|option|menuitem\w*|treeitem|tooltip|cell|gridcell|\w+header|row)$/;

export const collapsed = (text: string): string => text.replace(/\s+/g, ' ').trim();

export function roleOf(element: Element): string | null {
  const role = getRole(element);
  if (element.hasAttribute('role')) return role;
  if (element.hasAttribute('contenteditable') && isEditable(element)) return 'textbox';
  if (hasTag(element, 'input')) return role ?? (isInput(element, 'file', 'color') ? 'button' : 'textbox');
  return role;
}

/** The children as they are rendered: through open shadow roots and slots. */
export function shownChildren(element: Element, most = Infinity): Node[] {
  const slotted = hasTag(element, 'slot') ? element.assignedNodes() : [];
  if (slotted.length) return slotted.slice(0, most);
  const folded = hasTag(element, 'details') && !element.open;
  const children: Node[] = [];
  for (
    let child = (element.shadowRoot ?? element).firstChild;
    child && children.length < most;
    child = child.nextSibling
  ) {
    if (!folded || child.nodeName === 'SUMMARY') children.push(child);
  }
  return children;
}

/** Whether the element or anything in it can show. */
export function isRendered(element: Element): boolean {
  if (element.localName === 'noscript') return false;
  return element.checkVisibility() || getComputedStyle(element).display === 'contents';
}

export const breaksLine = (element: Element, { display }: CSSStyleDeclaration): boolean =>
  element.localName === 'br' || (display !== 'inline' && display !== 'contents');

function statedName(element: Element): string {
  const own = element.getAttribute('aria-label')?.trim() || element.getAttribute('alt');
  if (own) return own;
  if (element.localName === 'svg') return element.querySelector(':scope > title')?.textContent ?? '';
  if (!isInputButton(element)) return '';
  return element.getAttribute('value') ?? (isInput(element, 'submit', 'reset') ? element.type : '');
}

/** The start of the words in an element, without the value of any field. */
export function wordingOf(root: Element, limit: number = MAX_NAME): string {
  if (isInValue(root)) return collapsed(statedName(root));
  // A hidden element can still be another's label.
  const shown = isRendered(root);
  const stack: (Node | string)[] = shownChildren(root, MAX_NAME_NODES).reverse();
  let text = '';
  for (let left = MAX_NAME_NODES; left > 0 && text.length < limit; left--) {
    const node = stack.pop();
    if (node === undefined) break;
    if (typeof node === 'string') text += node;
    else if (isText(node)) text += node.data.replace(/\s+/g, ' ');
    else if (isElement(node) && !node.matches('script, style, [aria-hidden="true"]')) {
      if ((shown && !isRendered(node)) || (holdsValue(node) && !isInputButton(node))) continue;
      const stated = statedName(node);
      const gap = stated || breaksLine(node, getComputedStyle(node)) ? ' ' : '';
      stack.push(gap, ...(stated ? [stated] : shownChildren(node, left).reverse()), gap);
    }
  }
  return collapsed(text).slice(0, limit);
}

/** For comparing words whatever their case and spacing. */
export const folded = (text: string): string => collapsed(text).toLowerCase();

export type Namer = (element: Element) => string;

/** Gives a field's labels during one call. It indexes them once, because each `labels` list costs a search of the page. */
export function labelIndex(): (field: Element) => Element[] {
  const indexed = new Set<Node>();
  const labels = new Map<Element, Element[]>();
  return (field) => {
    const root = field.getRootNode();
    if (!indexed.has(root) && (root instanceof ShadowRoot || root instanceof Document)) {
      for (const label of root.querySelectorAll('label')) {
        const { control } = label;
        if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
      }
    }
    indexed.add(root);
    return labels.get(field) ?? [];
  };
}

/** Names elements during one call. */
export function namer(limit: number = MAX_NAME): Namer {
  const labelsOf = labelIndex();
  const joined = (sources: (Element | null)[]): string =>
    collapsed(sources.map((source) => (source ? statedName(source) || wordingOf(source, limit) : '')).join(' '));

  return (element) => {
    if (!element.isConnected) return '';
    const ids = element.getAttribute('aria-labelledby')?.match(/\S+/g) ?? [];
    const caption = element.matches('fieldset, table, figure') && ':scope > :is(legend, caption, figcaption)';
    const name =
      joined(ids.map((id) => rootOf(element).getElementById(id))) ||
      statedName(element) ||
      joined(caption ? [element.querySelector(caption)] : labelsOf(element)) ||
      (NAMED_BY_CONTENT.test(roleOf(element) ?? '') && wordingOf(element, limit)) ||
      element.getAttribute('title') ||
      element.getAttribute('placeholder');
    return collapsed(name ?? '').slice(0, limit);
  };
}
