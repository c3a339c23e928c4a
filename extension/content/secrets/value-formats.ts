// The forms that a value of each purpose can take in a page's text fields.
import type { TokenKind } from '../../../protocol/model/token-kinds.ts';
import { namer } from '../dom/naming.ts';
import { shareOut } from '../forms/box-row.ts';
import { isSamePhone } from '../forms/same-text.ts';
import { boxesWith } from '../sensitive/split-fields.ts';
import { bare } from './local-names.ts';
import { standsFor } from './option-match.ts';
import { purposeReader } from './purpose.ts';

const IN_BOXES: TokenKind[] = ['one-time-code', 'cc-number', 'cc-csc', 'postal-code', 'tel'];

/** Whether `held` is the text that was typed. A purpose says more than a text's shape: the code "058" is not 58. */
export function isSame(held: string, text: string, purpose: TokenKind): boolean {
  // A page may keep the text itself, and show a dot for each character.
  if (/^[•●*]+$/.test(held) && held.length === text.length) return true;
  if (purpose === 'current-password') return held === text;
  if (purpose === 'email' || (purpose === 'username' && /\D/.test(text)))
    return held.trim().toLowerCase() === text.trim().toLowerCase();
  // A mask shows the places that are still open.
  if (purpose.startsWith('cc-exp') && held.includes('_')) return false;
  if (purpose === 'tel') return isSamePhone(held, text);
  return held === text || (bare(held) !== '' && bare(held) === bare(text)) || standsFor(held, text, purpose);
}

/** The field, or the boxes of its row. One for a whole code may stand beside a row of single ones. */
export function boxesFor(
  field: HTMLInputElement,
  value: string,
  purpose: TokenKind,
): [HTMLInputElement, ...HTMLInputElement[]] {
  const purposeOf = purposeReader();
  const row = IN_BOXES.includes(purpose) ? boxesWith(field, namer(), (box) => purposeOf(box) === purpose) : [];
  const hasOther = purpose === 'one-time-code' && row.length !== value.length;
  const [first = field, ...rest] = hasOther ? row.filter(({ maxLength }) => maxLength === field.maxLength) : row;
  return [first, ...rest];
}

/** The share of each box that gets one. Undefined when the value does not fit. A code must fill its row. */
export function partsFor(boxes: HTMLInputElement[], value: string, purpose: TokenKind): string[] | undefined {
  const text = value.replace(/[^\p{L}\p{N}]/gu, '');
  const isCode = purpose === 'one-time-code';
  const share = Math.ceil(text.length / boxes.length);
  const isOneEach = isCode && text.length === boxes.length;
  const sizes = boxes.map(({ maxLength }) => (maxLength > 0 && !isOneEach ? maxLength : share));
  const room = sizes.reduce((sum, size) => sum + size);
  return isCode && text.length !== room ? undefined : shareOut(text, sizes)?.filter(Boolean);
}
