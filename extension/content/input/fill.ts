// Which field, and which option, a fill is meant for.
import { editorInputAround, editorViewOf, hasEditContext, isSpareTextArea } from '../dom/editor-view.ts';
import { editingHostOf, isEditable, isInput, isInputButton } from '../dom/fields.ts';
import { collapsed } from '../dom/naming.ts';
import { holds, isVisible, walk } from '../dom/tree.ts';

export const isToggle = (element: Element): boolean =>
  isInput(element, 'checkbox', 'radio') || element.hasAttribute('aria-checked');

const isField = (element: Element): boolean =>
  isToggle(element) ||
  hasEditContext(element) ||
  (element.matches('input, textarea, select') && !isInputButton(element) && !isInput(element, 'file'));

/** The fields in `element`, also those that are hidden. */
export function fieldsIn(element: Element): Element[] {
  const fields: Element[] = [];
  walk(element, (inner) => {
    const isOne = isField(inner) || isEditable(inner);
    if (isOne) fields.push(inner);
    return !isOne;
  });
  return fields;
}

/** The field that `element` is, labels, lies in, or wraps alone. */
export function fieldFor(element: Element): Element | undefined {
  if (isSpareTextArea(element)) return editorInputAround(element);
  const own = isField(element) ? element : (editingHostOf(element) ?? element.closest('label')?.control);
  if (own) return isInput(own, 'file') ? undefined : own;
  const inside = fieldsIn(element);
  const views = inside.flatMap((field) => editorViewOf(field) ?? []);
  // The other fields in an editor's box are parts of the editor, such as its search bar.
  const shown = inside.filter(
    (field) => editorViewOf(field) ?? (isVisible(field) && !views.some((view) => holds(view, field))),
  );
  if (shown.length === 0) return editorInputAround(element);
  return shown.length === 1 ? shown[0] : undefined;
}

/** A select that takes several options is given one to a line. */
export const choicesIn = (select: HTMLSelectElement, text: string): string[] =>
  select.multiple ? text.split('\n').filter((line) => line.trim()) : [text];

/** The option whose label or value is `text`; failing that, in any letter case. */
export function optionFor(select: HTMLSelectElement, text: string): HTMLOptionElement | undefined {
  const options = [...select.options].filter((option) => !option.matches(':disabled'));
  const loose = (words: string): string => collapsed(words).toLowerCase();
  return (
    options.find(({ label }) => label === text) ??
    options.find(({ value }) => value === text) ??
    options.find(({ label, value }) => [label, value].some((words) => loose(words) === loose(text)))
  );
}
