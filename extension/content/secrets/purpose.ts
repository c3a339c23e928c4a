// What a field is for, as a fill and an observation judge it: by its own words and attributes, and where those say
// nothing, by its shape and its place in the form. That needs no language.
import { isInput } from '../dom/fields.ts';
import { type Namer, namer, wordingOf } from '../dom/naming.ts';
import { ancestorsOf, isVisible, walk } from '../dom/tree.ts';
import { boxesAround, isCombobox, takesFilter, twinOf } from '../forms/combobox.ts';
import { type FieldFacts, type FieldPurpose, fieldPurpose, isForSomethingElse } from '../sensitive/field-purpose.ts';
import { factsOf } from '../sensitive/sensitive-fields.ts';
import { boxesWith, isShort, neighbourOf } from '../sensitive/split-fields.ts';
import { formatNamedIn, namesMonth, namesYear } from './expiry-format.ts';
import { isForAddress } from './forwarding.ts';
import { countryCodeOf } from './local-names.ts';
import { monthOf, yearOf } from './option-match.ts';

const TEXT = ['text', 'email', 'tel', 'number', 'password', 'month'];
/** A form with more fields is not judged by its shape. */
const MAX_FIELDS = 60;
const CARD_EXAMPLE = /^([\d•*#xX_]{4}[ -]){3}[\d•*#xX_]{4}$/;

const namesDay = (hint: string): boolean => /(\p{L})\1\W+MM\W+\p{L}{2}|MM\W+DD/iu.test(hint);

const isEntry = (element: Element): boolean =>
  (isInput(element, ...TEXT) || element instanceof HTMLSelectElement || isCombobox(element)) &&
  element.ariaHidden !== 'true' &&
  isVisible(element);

function entriesIn(box: Element): Element[] {
  const entries: Element[] = [];
  walk(box, (element) => {
    if (isEntry(element)) entries.push(element);
    return entries.length <= MAX_FIELDS;
  });
  return entries;
}

/** A select of the page's own making is often named only by its unseen input, or by the text before it. */
function comboboxFacts(combobox: Element, nameOf: Namer): FieldFacts {
  const own = factsOf(combobox, nameOf);
  const twin = twinOf(combobox);
  const ofTwin = twin && factsOf(twin, nameOf);
  const field = boxesAround(combobox).at(-1) ?? combobox;
  const caption = field.querySelector('label');
  // The name of a button is its content, which is the choice.
  const named = combobox.matches('button:not([aria-label], [aria-labelledby], [id])') ? '' : own.label;
  return {
    ...own,
    tag: takesFilter(combobox) ? 'input' : 'select',
    type: undefined,
    name: own.name ?? ofTwin?.name,
    autocomplete: ofTwin?.autocomplete ?? own.autocomplete,
    label: named || ofTwin?.label || (caption ? wordingOf(caption) : neighbourOf(field, 'previousNode').texts[0]),
  };
}

/** Whether the options are, but for a prompt or two, those that `read` understands. */
function listsOnly(field: Element, least: number, read: (label: string) => unknown): boolean {
  if (!(field instanceof HTMLSelectElement) || field.length < least) return false;
  const labels = [...field.options].slice(0, 14).map(({ label }) => label);
  const { length } = labels.filter(read);
  return length >= least && length >= labels.length - 2;
}

export type PurposeReader = (field: Element) => FieldPurpose | undefined;

/** Judges fields during one call, reading each form once. */
export function purposeReader(nameOf: Namer = namer()): PurposeReader {
  const facts = remembered((field) => (isCombobox(field) ? comboboxFacts(field, nameOf) : factsOf(field, nameOf)));
  const worded = remembered((field) => fieldPurpose(facts(field)));
  const entries = remembered(entriesIn);
  const isOpen = (field: Element): boolean => !worded(field) && !isForSomethingElse(facts(field));
  const hints = (field: Element): string[] => [facts(field).placeholder ?? '', facts(field).label ?? ''];

  /** The fields of the form, or without one, of the nearest box in which `isEnough` finds what it needs. */
  function fieldsWith(field: Element, isEnough: (other: Element) => boolean): Element[] {
    for (const box of ancestorsOf(field)) {
      const fields = entries(box);
      if (fields.length > MAX_FIELDS) break;
      if (box.matches('form') || fields.some((other) => other !== field && isEnough(other))) return fields;
    }
    return [];
  }

  const boxesOf = remembered((field) => boxesWith(field, nameOf, () => true));
  const isPassword = (field: Element): boolean => isInput(field, 'password');

  /** The one text field before a form's one password field. */
  function isUsername(field: Element): boolean {
    const isVague = worded(field) === 'name' && !/name/.test(facts(field).autocomplete ?? '');
    if (!isInput(field, 'text', 'tel', 'number') || !(isOpen(field) || isVague) || isForAddress(field)) return false;
    const fields = fieldsWith(field, isPassword).filter(
      (other) => isInput(other, ...TEXT) && worded(other) !== 'search',
    );
    const [first, second] = fields;
    if (first !== field || !second || fields.filter(isPassword).length !== 1) return false;
    return worded(second) === 'current-password' && !(isInput(second, 'password') && hasCodeLength(second));
  }

  const hasCodeLength = ({ maxLength }: HTMLInputElement): boolean => maxLength === 3 || maxLength === 4;

  const looksLikeCard = (field: Element): boolean =>
    worded(field) === 'cc-number' ||
    (isOpen(field) &&
      (CARD_EXAMPLE.test(facts(field).placeholder ?? '') ||
        /^(444[234]|46[45])$/.test(boxesOf(field).reduce((shape, { maxLength }) => shape + maxLength, ''))));

  const mayBeDatePart = (field: Element): boolean => isOpen(field) || /^cc-exp/.test(worded(field) ?? '');
  const captions = (field: Element): string[] => [...hints(field), facts(field).name ?? ''];
  const looksLikeMonth = (field: Element): boolean =>
    captions(field).some((text) => namesMonth(text) || /^(month|monat|mois|mes)$/i.test(text)) ||
    listsOnly(field, 12, monthOf);
  const looksLikeYear = (field: Element): boolean =>
    captions(field).some((text) => namesYear(text) || /^(year|jahr|année|año)$/i.test(text)) ||
    listsOnly(field, 3, (label) => (yearOf(label) ?? 0) >= new Date().getFullYear() - 1);

  /** The month or the year of an expiry that is asked for in two fields. */
  function partOfExpiry(field: Element): FieldPurpose | undefined {
    if (!mayBeDatePart(field)) return undefined;
    const isExpiry = (other: Element): boolean => /^cc-exp/.test(worded(other) ?? '');
    const fields = fieldsWith(field, (other) => isExpiry(field) || looksLikeCard(other) || isExpiry(other));
    const at = fields.indexOf(field);
    for (const [month, year] of [at, at - 1].map((first) => [fields[first], fields[first + 1]])) {
      if (!month || !year || !mayBeDatePart(month) || !mayBeDatePart(year)) continue;
      const isNamed = isExpiry(month) || isExpiry(year);
      const isTwoBoxes = isInput(month, ...TEXT) && month.maxLength === 2 && isInput(year, ...TEXT) && isShort(year);
      const isPair = looksLikeMonth(month) && looksLikeYear(year);
      if ((isPair && (isNamed || fields.some(looksLikeCard))) || (isNamed && isTwoBoxes))
        return field === month ? 'cc-exp-month' : 'cc-exp-year';
    }
    return undefined;
  }

  const expiryOf = remembered((field): FieldPurpose | undefined => {
    const own = worded(field);
    if (own === 'cc-exp-month' || own === 'cc-exp-year') return own;
    const isBesideCard = (): boolean => fieldsWith(field, looksLikeCard).some(looksLikeCard);
    const namesFormat = isOpen(field) && hints(field).some(formatNamedIn) && !hints(field).some(namesDay);
    return partOfExpiry(field) ?? (own === 'cc-exp' || (namesFormat && isBesideCard()) ? 'cc-exp' : undefined);
  });

  /** A gift card has a number and a short code too, so both count only beside an expiry. */
  function partOfCard(field: Element): FieldPurpose | undefined {
    const isCode = (other: Element): boolean =>
      isInput(other, ...TEXT) &&
      hasCodeLength(other) &&
      (isOpen(other) || (worded(other) === 'current-password' && !facts(other).autocomplete?.includes('password'))) &&
      !looksLikeCard(other) &&
      !expiryOf(other);
    if (!looksLikeCard(field) && !isCode(field)) return undefined;
    const fields = fieldsWith(field, looksLikeCard(field) ? (other) => Boolean(expiryOf(other)) : looksLikeCard);
    if (!fields.some(expiryOf)) return undefined;
    if (looksLikeCard(field)) return 'cc-number';
    const number = fields.findIndex(looksLikeCard);
    const codes = fields.slice(number).filter((other) => isCode(other) || worded(other) === 'cc-csc');
    return number >= 0 && codes.length === 1 && codes[0] === field ? 'cc-csc' : undefined;
  }

  /** A row of boxes is for what one of them says. A row of single characters that says nothing is for a code. */
  function ofRow(field: Element): FieldPurpose | undefined {
    const boxes = boxesOf(field);
    const stated = boxes.map(worded).find((purpose) => purpose && purpose !== 'current-password');
    if (boxes.length > 2 && (stated === 'one-time-code' || stated === 'cc-number')) return stated;
    const isCode = boxes.length >= 4 && boxes.length <= 8 && boxes.every((box) => isOneCharacter(box));
    return isCode && !stated && !boxes.some((box) => isPassword(box) || isForSomethingElse(facts(box)))
      ? 'one-time-code'
      : undefined;
  }

  return (field) => {
    if (!isEntry(field)) return worded(field);
    const byShape = expiryOf(field) ?? partOfCard(field) ?? (isUsername(field) ? 'username' : undefined);
    if (byShape || !isOpen(field)) return byShape ?? worded(field);
    return listsOnly(field, 3, (label) => label.length > 3 && countryCodeOf(label)) ? 'country' : ofRow(field);
  };
}

const isOneCharacter = (box: HTMLInputElement): boolean => box.maxLength === 1 || (box.maxLength < 0 && isShort(box));

function remembered<T>(read: (element: Element) => T): (element: Element) => T {
  const known = new Map<Element, { value: T }>();
  return (element) => {
    const entry = known.get(element) ?? { value: read(element) };
    known.set(element, entry);
    return entry.value;
  };
}
