// What a snapshot says of a field's content.

import { editorViewOf } from '../dom/editor-view.ts';
import { currentValue, holdsValue, isEditable, isInput, isInputButton } from '../dom/fields.ts';
import { hasTag, isElement, isText } from '../dom/kinds.ts';
import { collapsed, isRendered, type Namer } from '../dom/naming.ts';
import { holdsCardNumber, isSensitive } from '../sensitive/sensitive-fields.ts';

/** Each block is one line. `innerText` would count an empty block twice, and put a blank line between paragraphs. */
function linesIn(box: Element): string[] {
  const lines: string[] = [];
  let open: string | undefined;
  const visit = (node: Node): void => {
    if (isText(node) && (open !== undefined || !/^\s*\n\s*$/.test(node.data))) open = (open ?? '') + node.data;
    if (!isElement(node) || !isRendered(node) || node.matches('[aria-hidden="true"]')) return;
    if (!/^(br$|inline|contents)/.test(node.localName === 'br' ? 'br' : getComputedStyle(node).display)) {
      for (const line of [...(open === undefined ? [] : [open]), ...linesIn(node)]) lines.push(line);
      open = undefined;
    } else if (node.localName === 'br') {
      lines.push(open ?? '');
      open = undefined;
    } else node.childNodes.forEach(visit);
  };
  box.childNodes.forEach(visit);
  return open === undefined ? lines : [...lines, open];
}

/** Empty for a field that holds nothing, and for anything else. */
export function contentOf(element: Element): string {
  if (isInputButton(element) || isInput(element, 'checkbox', 'radio')) return '';
  if (isInput(element, 'file')) return [...(element.files ?? [])].map(({ name }) => name).join(', ');
  // The first option is often only a prompt.
  if (hasTag(element, 'select')) return element.value ? currentValue(element) : '';
  if (element.matches('input, textarea')) return currentValue(element);
  if (isEditable(element)) return linesIn(element).join('\n');
  if (!holdsValue(element) && !element.matches('[role="slider"]')) return '';
  const stated = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
  // biome-ignore lint/performance/useDomNodeTextContent: the list of a select that the page builds is hidden in it.
  return stated ?? (element instanceof HTMLElement ? collapsed(element.innerText) : '');
}

/** An editor that draws its own text keeps only a scrap of it in its field. */
export const mayShowContent = (field: Element, content: string, nameOf: Namer): boolean =>
  !editorViewOf(field) && !isSensitive(field, nameOf) && !holdsCardNumber(field, content);
