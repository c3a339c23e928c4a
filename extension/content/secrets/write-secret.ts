// Decides what a field is given for a value, has forms/field-fill.ts put that in, and tells whether it was kept.
//
// That one bit goes to an agent, so it must not answer "is the value this?". A field is therefore emptied first, and
// one that will not let go of what it holds fails whatever the value is.
import { parseExpiry } from '../../../protocol/model/expiry.ts';
import type { TokenKind } from '../../../protocol/model/token-kinds.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { SecretOrder, SecretResult } from '../../messages/secret-calls.ts';
import { currentValue, isDisabled } from '../dom/fields.ts';
import { nextTask } from '../dom/next-frame.ts';
import { afterBooked, watchBookings } from '../forms/booked-work.ts';
import { exactly, FieldFill, type SecretEntry } from '../forms/field-fill.ts';
import { pickOption } from '../forms/pick-option.ts';
import { SHOW_MS, type Steps, until } from '../forms/steps.ts';
import { moveFocus } from '../input/focus.ts';
import { writeValue } from '../input/typing.ts';
import { expiryFormatOf, writeExpiry, yearFormatOf } from './expiry-format.ts';
import { noteFilled } from './forwarding.ts';
import { bare } from './local-names.ts';
import { filtersFor, optionForValue, standsFor } from './option-match.ts';
import { purposeReader } from './purpose.ts';
import { checkSecretField, takesOption } from './secret-field.ts';
import { boxesFor, isSame, partsFor } from './value-formats.ts';

interface Writing {
  /** The whole value, or the part of an expiry that the field asks for. */
  value: string;
  purpose: TokenKind;
  entry: SecretEntry;
  signal: AbortSignal;
}

/** Gives what the field held as the edit ended, or undefined when the fill was refused. */
async function* put(field: Element, text: string, secret: SecretEntry): Steps<string | undefined> {
  try {
    const fill = new FieldFill(exactly(field), text, { mayRead: false, secret });
    yield* fill.run();
    return fill.heldAtEnd;
  } catch (error) {
    // Which try was refused, and why, could depend on the value.
    if (error instanceof TabshotError) return undefined;
    throw error;
  }
}

/** Also empties a box that may no longer have the value, or that the page has locked. */
async function* empty(boxes: Element[], { by }: SecretEntry): Steps {
  for (const box of boxes.filter(currentValue).reverse()) {
    const bookings = watchBookings();
    const wasRefused = (yield* put(box, '', { by, check() {} })) === undefined;
    await nextTask();
    if (wasRefused || bare(currentValue(box))) writeValue(box, '');
    await afterBooked(bookings());
  }
}

/** What a box makes of a text that has nothing to do with the value. It is emptied again. */
async function* probe(box: HTMLInputElement, text: string, entry: SecretEntry, by = entry.by): Steps<string> {
  const bookings = watchBookings();
  yield* put(box, text, { ...entry, by });
  await nextTask();
  await afterBooked(bookings());
  const held = box.value;
  yield* empty([box], entry);
  return held;
}

/**
 * Whether a box that was emptied can be changed at all. What stays may be a mask's prefix, or an agent's guess in a
 * field that ignores being emptied. So it is tried with fixed characters, and never compared with the value.
 */
async function* letsGo(box: HTMLInputElement, entry: SecretEntry): Steps<boolean> {
  const leftOver = box.value;
  if (bare(leftOver) === '') return true;
  for (const character of '17x') if ((yield* probe(box, character, entry)) !== leftOver) return true;
  return false;
}

async function* textFor(box: HTMLInputElement, { value, purpose, entry }: Writing): Steps<string> {
  const expiry = parseExpiry(purpose, value);
  if (!expiry) {
    const isTooLong = box.maxLength >= 0 && value.length > box.maxLength;
    const isCode = purpose === 'cc-number' || (isTooLong && (purpose === 'tel' || purpose === 'postal-code'));
    return isCode ? value.replace(/[\s().-]/g, '') : value;
  }
  if (purpose !== 'cc-exp') return writeExpiry(expiry, purpose === 'cc-exp-month' ? 'MM' : yearFormatOf(box));
  return writeExpiry(expiry, yield* expiryFormatOf(box, (digits) => probe(box, digits, entry, 'keys')));
}

/** One try at a select, a box or a row of boxes. */
async function* keeps(fields: [Element, ...Element[]], text: string, { purpose, entry }: Writing): Steps<boolean> {
  const bookings = watchBookings();
  const heldAtEnd = yield* put(fields[0], text, entry);
  if (heldAtEnd === undefined) return false;
  const isCode = purpose === 'one-time-code';
  const isShared = (entry.row?.parts.length ?? 1) > 1;
  const holdsText = (): boolean => {
    const held = fields.map(currentValue).join('');
    // A page that acts on a complete value may take the field away at once, or empty it of a code that it has sent.
    const wasSent = held === '' && (isCode || isShared);
    const isTaken = wasSent || fields.every((field) => !field.isConnected || isDisabled(field));
    return isSame(held, text, purpose) || (isTaken && isSame(heldAtEnd, text, purpose));
  };
  if (!(yield* until(SHOW_MS.field, holdsText))) return false;
  if (!isCode) await afterBooked(bookings());
  return holdsText();
}

async function* writeText(field: HTMLInputElement, writing: Writing): Steps<boolean> {
  const { value, purpose, entry } = writing;
  const boxes = boxesFor(field, value, purpose);
  yield* empty(boxes, entry);
  for (const box of boxes) if (!(yield* letsGo(box, entry))) return false;
  const parts = boxes.length > 1 ? partsFor(boxes, value, purpose) : [yield* textFor(field, writing)];
  if (!parts) return false;
  const row = boxes.length > 1 ? { boxes, parts } : undefined;
  const text = parts.join('');
  const tries: [string, SecretEntry['by']][] = [
    [text, entry.by],
    [text, 'keys'],
  ];
  // A mask may put the separator in itself.
  if (purpose.startsWith('cc-exp') && /\d\D+\d/.test(text)) tries.push([bare(text), 'keys']);
  for (const [typed, by] of tries) {
    if (yield* keeps(boxes, typed, { ...writing, entry: { ...entry, by, row } })) return true;
    yield* empty(boxes, entry);
  }
  return false;
}

async function* write(field: Element, writing: Writing): Steps<boolean> {
  const { value, purpose, entry, signal } = writing;
  if (field instanceof HTMLSelectElement) {
    const option = optionForValue(field, value, purpose);
    return option !== undefined && (yield* keeps([field], option.label || option.value, writing));
  }
  if (takesOption(field, purpose)) {
    const picked = yield* pickOption(field, {
      isNamedBy: (text) => standsFor(text, value, purpose),
      filters: filtersFor(value, purpose),
      type: (text) => (text ? put(field, text, entry) : empty([field], entry)),
      signal,
    });
    if (picked !== 'no list') return picked;
  }
  return field instanceof HTMLInputElement && (yield* writeText(field, writing));
}

/** It throws only before the first edit. A text field that has not kept the value is left empty. */
export async function* writeSecret(field: Element, order: SecretOrder, signal: AbortSignal): Steps<SecretResult> {
  const { destination, value: whole, trusted } = order;
  const check = (box: Element): void => {
    signal.throwIfAborted();
    checkSecretField(box, destination);
    noteFilled(box, destination);
  };
  moveFocus(field);
  check(field);
  const asked = purposeReader()(field);
  const purpose = asked === 'cc-exp-month' || asked === 'cc-exp-year' ? asked : destination.kind;
  const expiry = parseExpiry(destination.kind, whole);
  const value = expiry && purpose !== 'cc-exp' ? `${purpose === 'cc-exp-month' ? expiry.month : expiry.year}` : whole;
  return {
    kept: yield* write(field, { value, purpose, entry: { by: trusted ? 'command' : 'script', check }, signal }),
  };
}
