// What a snapshot says of a field's content.
import { currentValue, holdsValue, isEditable, isInput, isInputButton } from '../dom/fields.ts';
import { collapsed, type Namer } from '../dom/naming.ts';
import { holdsCardNumber, isSensitive } from '../sensitive/sensitive-fields.ts';

/** Empty for a field that holds nothing, and for anything else. */
export function contentOf(element: Element): string {
  if (isInputButton(element) || isInput(element, 'checkbox', 'radio')) return '';
  if (isInput(element, 'file')) return [...(element.files ?? [])].map(({ name }) => name).join(', ');
  // The first option is often only a prompt.
  if (element instanceof HTMLSelectElement) return element.value ? currentValue(element) : '';
  if (element.matches('input, textarea')) return currentValue(element);
  if (isEditable(element)) return currentValue(element).trimEnd();
  const stated = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
  // biome-ignore lint/performance/useDomNodeTextContent: the list of a select that the page builds is hidden in it.
  return stated ?? (holdsValue(element) && element instanceof HTMLElement ? collapsed(element.innerText) : '');
}

export const mayShowContent = (field: Element, content: string, nameOf: Namer): boolean =>
  !isSensitive(field, nameOf) && !holdsCardNumber(field, content);
