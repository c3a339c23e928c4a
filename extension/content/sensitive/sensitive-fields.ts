// Password, card and one-time-code fields. A field that was ever one stays one, and so does what takes its place.

import { holdsValue, isInput, textBoxOf } from '../dom/fields.ts';
import { namer } from '../dom/naming.ts';
import { isVisible, walk } from '../dom/tree.ts';
import { type FieldFacts, fieldPurpose } from './field-purpose.ts';

const SENSITIVE_PURPOSE = /password|one-time-code|^cc-(number|csc|exp)/;
/** Looser than a purpose, which must be sure: withholding a harmless value costs little. */
const SENSITIVE_WORDS =
  /passw|passphrase|passcode|secret|one.?time|cc-(number|csc|exp)|api.?key|(^|[^a-z])(pwd?|pass|pin|t?otp|2fa|mfa|cv[cv]2?|token)([^a-z]|$)/i;
const TOGGLE_WORDS = /\b(show|hide|reveal|toggle)\b.{0,12}\bpass|passw\w*.?(toggle|visib)|^hide$/i;

const marked = new WeakSet<Element>();
const markedNames = new Set<string>();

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
  if (marked.has(field)) return;
  marked.add(field);
  for (const name of namesOf(field)) markedNames.add(name);
  swaps.observe(field.getRootNode(), { childList: true, subtree: true });
}

function isMasked(field: Element): boolean {
  return (
    isInput(field, 'password') ||
    /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'))
  );
}

/** Notes the fields that are masked now. Call it before anything that could unmask one. */
export function noteMaskedFields(): void {
  walk(document.documentElement, (element) => {
    if (textBoxOf(element) && isMasked(element)) mark(element);
    return true;
  });
}

/** The signs of a password that was unmasked before tabshot came: a toggle beside it, or a hidden masked twin. */
function looksUnmasked(field: Element): boolean {
  const nameOf = namer();
  for (let box = field.parentElement, up = 0; box && up < 2; box = box.parentElement, up++) {
    const others = [...box.querySelectorAll('input')].filter((other) => other !== field && textBoxOf(other));
    if (others.length) return others.length === 1 && others.every((twin) => isMasked(twin) && !isVisible(twin));
    const toggles = [...box.querySelectorAll('button, [role="button"], [type="checkbox"]')].slice(0, 5);
    if (toggles.some((toggle) => [nameOf(toggle), toggle.id].some((words) => TOGGLE_WORDS.test(words)))) return true;
  }
  return false;
}

export function factsOf(field: Element): FieldFacts {
  const attributes = ['type', 'autocomplete', 'name', 'id', 'placeholder', 'role'];
  const facts = Object.fromEntries(attributes.map((name) => [name, field.getAttribute(name)]));
  return { ...facts, tag: field.localName, label: namer()(field) };
}

export function isSensitive(field: Element): boolean {
  if (marked.has(field)) return true;
  if (!holdsValue(field) || isInput(field, 'checkbox', 'radio', 'submit', 'button')) return false;
  const facts = factsOf(field);
  const words = [facts.autocomplete, facts.name, facts.id, facts.label, facts.placeholder].join(' ');
  const sensitive =
    isMasked(field) ||
    namesOf(field).some((name) => markedNames.has(name)) ||
    SENSITIVE_PURPOSE.test(fieldPurpose(facts) ?? '') ||
    SENSITIVE_WORDS.test(words.replace(/([a-z])([A-Z])/g, '$1 $2')) ||
    (isInput(field, 'text') && looksUnmasked(field));
  if (sensitive) mark(field);
  return sensitive;
}
