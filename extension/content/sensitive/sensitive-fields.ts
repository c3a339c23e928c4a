// Password, card and one-time-code fields. A field that was ever one stays one, and so does what takes its place.

import { asksForCode, asksForSecret, onlyMentionsSecret } from '../../../protocol/redact/names.ts';
import { isCardNumber } from '../../../protocol/redact/shapes.ts';
import { holdsValue, isInput, isInputButton, textBoxOf } from '../dom/fields.ts';
import { type Namer, namer } from '../dom/naming.ts';
import { isVisible, openRootsIn } from '../dom/tree.ts';
import { type FieldFacts, fieldPurpose } from './field-purpose.ts';
import { boxesWith, hasSecretShape, inputsBeside, isShort, neighbourOf } from './split-fields.ts';

const SENSITIVE_PURPOSE = /password|one-time-code|^cc-(number|csc|exp)/;
/** Coupons and tokens expire too. These words make an expiry a card's. */
const OF_A_CARD = /(?<![a-z])cc|card|karte|carte|tarjeta|mm\W*(yy|jj|aa)/i;
/** One in ten of these has a card's check digit. */
const OTHER_NUMBER = /\b(tracking|order|invoice|serial) (number|no|id)\b/i;
/** Before a row of boxes, the bare word says enough. */
const CODE_WORD =
  /(?<!(sort|post|postal|zip|area|promo|coupon|product|bank) )(?<!\p{L})(code|k[oó]d|c[oó]digo|codice|код)(?!\p{L})|コード|코드|[码碼]/iu;
/** How many fields can stand between a card's number and its expiry or code. */
const CARD_FIELDS = 4;
const TOGGLE_WORDS =
  /\b(show|hide|reveal|toggle)\b.{0,12}\bpass|passw\w*.?(toggle|visib)|^(hide|verbergen|masquer|ocultar)$|passwort (anzeigen|verbergen|ausblenden)|(afficher|masquer) le mot de passe|(mostrar|ocultar) (la )?contrase|^visibility(_off)?$/i;
/** The crossed-out eye of the common icon sets. */
const TOGGLE_ICON = ['eye-slash', 'eye-off', 'eye-invisible', 'toggle-password', 'password-toggle']
  .map((name) => `[class*="${name}" i]`)
  .concat('[data-testid^="VisibilityOff"]')
  .join();
/** Longer text before a field is prose, and not its caption. */
const MAX_CAPTION = 80;

declare global {
  /** Lives in the extension's own world, so that the page script and the watcher know what the other has seen. */
  var tabshotSensitive: { marked: WeakSet<Element>; markedNames: Set<string> } | undefined;
}
globalThis.tabshotSensitive ??= { marked: new WeakSet(), markedNames: new Set() };
const { marked, markedNames } = globalThis.tabshotSensitive;

const namesOf = (field: Element): string[] =>
  ['id', 'name'].flatMap((attribute) =>
    field.getAttribute(attribute) ? `${attribute}=${field.getAttribute(attribute)}` : [],
  );

const inputsIn = (node: Node): Element[] =>
  node instanceof Element ? (node.matches('input') ? [node] : [...node.querySelectorAll('input')]) : [];

/** A toggle may swap the field for a new element that has nothing in common with it. */
const swaps = new MutationObserver((records) => {
  const removed = records.flatMap(({ removedNodes }) => [...removedNodes].flatMap(inputsIn));
  if (!removed.some((field) => marked.has(field))) return;
  const added = records.flatMap(({ addedNodes }) => [...addedNodes].flatMap(inputsIn));
  if (added.length !== removed.length) return;
  for (const [index, field] of added.entries()) if (marked.has(removed[index] ?? field)) mark(field);
});

function mark(field: Element): void {
  swaps.observe(field.getRootNode(), { childList: true, subtree: true });
  if (marked.has(field)) return;
  marked.add(field);
  for (const name of namesOf(field)) markedNames.add(name);
}

/** A password field can be added and unmasked between two calls. */
const unmaskings = new MutationObserver(markUnmasked);

function markUnmasked(records: MutationRecord[]): void {
  for (const { target, oldValue } of records)
    if (target instanceof Element && oldValue?.toLowerCase() === 'password') mark(target);
}

/** From now on, a password field in `root` stays sensitive when its type is switched. */
export function watchUnmasking(root: Document | ShadowRoot): void {
  unmaskings.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}

/** The fields that have been noted stay sensitive. */
export function stopWatchingFields(): void {
  markUnmasked(unmaskings.takeRecords());
  unmaskings.disconnect();
  swaps.disconnect();
}

function isMasked(field: Element): boolean {
  return (
    isInput(field, 'password') ||
    /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'))
  );
}

/** Notes the fields that are masked now. Call it before anything that could unmask one. */
export function noteMaskedFields(): void {
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    watchUnmasking(root);
    for (const field of root.querySelectorAll('input, textarea')) if (textBoxOf(field) && isMasked(field)) mark(field);
    for (const inner of openRootsIn(root)) roots.push(inner);
  }
}

/** The signs of a password that was unmasked before tabshot came: a toggle beside it, or a hidden masked twin. */
function looksUnmasked(field: Element, nameOf: Namer): boolean {
  for (let box = field.parentElement, up = 0; box && up < 2; box = box.parentElement, up++) {
    const inputs = box.querySelectorAll('input');
    if (inputs.length > 10) return false;
    const others = [...inputs].filter((other) => other !== field && textBoxOf(other));
    if (others.length) return others.length === 1 && others.every((twin) => isMasked(twin) && !isVisible(twin));
    const toggles = [...box.querySelectorAll('button, [role="button"], [type="checkbox"]')].slice(0, 5);
    if (toggles.some((toggle) => [nameOf(toggle), toggle.id].some((words) => TOGGLE_WORDS.test(words)))) return true;
    if (box !== document.body && box.querySelector(TOGGLE_ICON)) return true;
  }
  return false;
}

/** A sign-in form has two fields, whatever its language: one says that it is the username, and the other comes next. */
function followsUsername(field: HTMLInputElement): boolean {
  const controls = field.form?.elements ?? [];
  if (controls.length > 12) return false;
  const [first, second, third] = [...controls].filter(textBoxOf);
  return second === field && !third && /\busername\b/i.test(first?.getAttribute('autocomplete') ?? '');
}

export function factsOf(field: Element, nameOf: Namer = namer()): FieldFacts {
  const attributes = ['type', 'autocomplete', 'name', 'id', 'placeholder', 'role'];
  const facts = Object.fromEntries(attributes.map((name) => [name, field.getAttribute(name)]));
  return { ...facts, tag: field.localName, label: nameOf(field) };
}

/** Whether one of the nearest fields on that side is for a card's number or code. */
function hasCardField(field: Element, step: 'previousNode' | 'nextNode', nameOf: Namer): boolean {
  return inputsBeside(field, step, CARD_FIELDS).some(
    (other) => holdsCardNumber(other) || /^cc-(number|csc)/.test(fieldPurpose(factsOf(other, nameOf)) ?? ''),
  );
}

function isSensitiveAlone(field: Element, nameOf: Namer): boolean {
  if (marked.has(field) || isMasked(field) || namesOf(field).some((name) => markedNames.has(name))) return true;
  const facts = factsOf(field, nameOf);
  const purpose = fieldPurpose(facts);
  if (purpose === 'search') return false;
  if (SENSITIVE_PURPOSE.test(facts.autocomplete ?? '')) return true;
  if (onlyMentionsSecret(facts.label ?? '')) return false;
  const words = [facts.name, facts.id, facts.label, facts.placeholder].map((fact) => fact ?? '');
  if (words.some(asksForSecret)) return true;
  if (purpose?.startsWith('cc-exp')) {
    const sides = ['previousNode', 'nextNode'] as const;
    return OF_A_CARD.test(words.join(' ')) || sides.some((side) => hasCardField(field, side, nameOf));
  }
  if (SENSITIVE_PURPOSE.test(purpose ?? '')) return true;
  // In any language, three or four digits after a card's number are its security code.
  const { value = '', maxLength = 0 } = textBoxOf(field) ?? {};
  const fitsCode = /^\d{3,4}$/.test(value) || maxLength === 3 || maxLength === 4;
  if (!purpose && fitsCode && hasCardField(field, 'previousNode', nameOf)) return true;
  return isInput(field, 'text') && (looksUnmasked(field, nameOf) || (followsUsername(field) && !purpose));
}

/** The boxes that make one entry with `field`. A box that says it is for something else is not among them. */
function groupOf(field: Element, nameOf: Namer): HTMLInputElement[] {
  const purposeOf = (box: Element): string | undefined => fieldPurpose(factsOf(box, nameOf));
  const own = purposeOf(field);
  if (own && !SENSITIVE_PURPOSE.test(own)) return [];
  return boxesWith(field, nameOf, (box) => {
    const purpose = purposeOf(box);
    return !purpose || (own ? purpose === own : SENSITIVE_PURPOSE.test(purpose));
  });
}

function isInSensitiveGroup(field: Element, nameOf: Namer): boolean {
  const boxes = groupOf(field, nameOf);
  const [first, second] = boxes;
  // A field on its own is known by the text before it only if it has no label, or one that is just "Code".
  const isCode = nameOf(field).replace(CODE_WORD, '').length < Math.min(3, nameOf(field).length);
  if (!first || (!second && !isCode && nameOf(field) !== (field.getAttribute('placeholder') ?? ''))) return false;
  if (hasSecretShape(boxes)) return true;
  if (second && boxes.every(isShort) && boxes.some((box) => isSensitiveAlone(box, nameOf))) return true;
  const group = first.closest('fieldset, [role="group"]');
  const isWhole = group?.querySelectorAll('input:not([type="hidden"])').length === boxes.length;
  const { texts } = neighbourOf(first, 'previousNode');
  const legend = group && isWhole ? nameOf(group) : '';
  // The sentence before a code is often long, and in pieces around the address that the code went to.
  const sentence = [legend, ...texts.slice(0, 4).reverse()].join(' ');
  if (isCode ? asksForSecret(sentence) : boxes.length >= 4 && boxes.every(isShort) && CODE_WORD.test(sentence))
    return true;
  const captions = [legend, ...texts.slice(0, second ? 2 : 1)].filter(({ length }) => length <= MAX_CAPTION);
  return captions.some((label) => {
    const purpose = onlyMentionsSecret(label) ? '' : (fieldPurpose({ tag: 'input', label }) ?? '');
    if (purpose.startsWith('cc-exp')) return OF_A_CARD.test(label) || hasCardField(first, 'previousNode', nameOf);
    return SENSITIVE_PURPOSE.test(purpose) || (second ? asksForSecret(label) : asksForCode(label));
  });
}

/** Give `nameOf` when judging many fields in one go. */
export function isSensitive(field: Element, nameOf: Namer = namer()): boolean {
  markUnmasked(unmaskings.takeRecords());
  if (marked.has(field)) return true;
  if (!holdsValue(field) || isInputButton(field) || isInput(field, 'checkbox', 'radio', 'range', 'color', 'file'))
    return false;
  const sensitive = isSensitiveAlone(field, nameOf) || isInSensitiveGroup(field, nameOf);
  if (sensitive) mark(field);
  return sensitive;
}

/** The box that stands for a field's whole group. */
export const firstBoxOf = (field: Element): Element => groupOf(field, namer())[0] ?? field;

/** Whether the value is a card's number, whatever the field is for, unless its label names another kind of number. */
export const holdsCardNumber = (field: Element, value: string = textBoxOf(field)?.value ?? ''): boolean =>
  isCardNumber(value.replace(/[\s-]/g, '')) && !OTHER_NUMBER.test(namer()(field));
