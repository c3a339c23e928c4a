import type { Control } from '../../../protocol/calls/act.ts';
import { takesText } from '../dom/fields.ts';
import { namer, roleOf, wordingOf } from '../dom/naming.ts';
import { refOf } from '../dom/refs.ts';
import { holds } from '../dom/tree.ts';
import { fieldPurpose } from '../sensitive/field-purpose.ts';
import { cardWidgets } from '../sensitive/printed-secrets.ts';
import { factsOf, isSensitive } from '../sensitive/sensitive-fields.ts';
import { refsToShow } from './identity.ts';
import { rowWords } from './row-words.ts';

const textOf = (element: Element): string => [...(wordingOf(element) || namer()(element))].slice(0, 50).join('');

const touches = (element: Element, cards: Element[]): boolean =>
  cards.some((card) => holds(card, element) || holds(element, card));

/** An element as the trail keeps it. */
export function controlOf(element: Element): Control {
  const cards = cardWidgets() ?? [];
  const text = touches(element, cards) ? '' : textOf(element);
  return {
    ref: refOf(element),
    element: {
      tag: element.localName,
      id: element.getAttribute('id'),
      className: element.getAttribute('class'),
      text: text || null,
      type: element instanceof HTMLInputElement ? element.type : element.getAttribute('type'),
      name: element.getAttribute('name'),
    },
    row: cards.length ? undefined : rowWords(element, text, textOf),
    purpose: fieldPurpose(factsOf(element)),
    sensitive: isSensitive(element),
    takesText: takesText(element),
  };
}

/** An element as a message names it: `button#save "Save" [ref=abcd1]`. */
export function mention(element: Element): string {
  const id = element.getAttribute('id')?.slice(0, 40);
  const text = touches(element, cardWidgets() ?? []) ? '' : textOf(element);
  const kind = `${roleOf(element) ?? element.localName}${id ? `#${id}` : ''}`;
  return `${kind}${text && ` ${JSON.stringify(text)}`} [ref=${refsToShow()(element)}]`;
}
