// What the arrow keys, Home, End, the page keys and Space move.
import type { Keystroke } from '../../../protocol/model/keys.ts';
import { isEditable, isInput, isReadOnly, type TextBox, textBoxOf } from '../dom/fields.ts';
import { moveFocus } from './focus.ts';
import { scrollerAround } from './scrolling.ts';
import { radiosWith } from './tab-order.ts';
import { characterBeside, placeCaret, sendChange } from './typing.ts';

const LINE_PX = 40;
const PAGE_SHARE = 0.875;

interface Move {
  unit: 'character' | 'line' | 'lineboundary' | 'page';
  sign: 1 | -1;
}

const MOVES: Record<string, Move> = {
  ArrowLeft: { unit: 'character', sign: -1 },
  ArrowRight: { unit: 'character', sign: 1 },
  ArrowUp: { unit: 'line', sign: -1 },
  ArrowDown: { unit: 'line', sign: 1 },
  Home: { unit: 'lineboundary', sign: -1 },
  End: { unit: 'lineboundary', sign: 1 },
  PageUp: { unit: 'page', sign: -1 },
  PageDown: { unit: 'page', sign: 1 },
  ' ': { unit: 'page', sign: 1 },
};

function caretAfter(text: string, at: number, { unit, sign }: Move): number {
  const startOf = (index: number): number => (index > 0 ? text.lastIndexOf('\n', index - 1) + 1 : 0);
  const endOf = (index: number): number => `${text}\n`.indexOf('\n', index);
  if (unit === 'character') return at + sign * characterBeside(text, at, sign < 0);
  if (unit === 'lineboundary') return sign < 0 ? startOf(at) : endOf(at);
  const beyond = sign < 0 ? startOf(at) - 1 : endOf(at) + 1;
  if (unit === 'page' || beyond < 0 || beyond > text.length) return sign < 0 ? 0 : text.length;
  return Math.min(startOf(beyond) + at - startOf(at), endOf(beyond));
}

function moveCaret(box: TextBox, move: Move, extend: boolean): void {
  const { value, selectionStart: start, selectionEnd: end } = box;
  const backward = box.selectionDirection === 'backward';
  if (start === null || end === null) placeCaret(box, 'end');
  else if (extend) {
    const [anchor, caret] = backward ? [end, caretAfter(value, start, move)] : [start, caretAfter(value, end, move)];
    box.setSelectionRange(Math.min(anchor, caret), Math.max(anchor, caret), caret < anchor ? 'backward' : 'forward');
  } else {
    const edge = move.sign < 0 ? start : end;
    placeCaret(box, start !== end && move.unit === 'character' ? edge : caretAfter(value, edge, move));
  }
}

function step(input: HTMLInputElement, { unit, sign }: Move): void {
  const before = input.value;
  const by = unit === 'line' ? -sign : sign;
  if (input.step === 'any') input.value = `${Number(before) + by}`;
  else input.stepUp(by);
  if (input.value !== before) sendChange(input);
}

function moveOption(select: HTMLSelectElement, { unit, sign }: Move): void {
  const options = [...select.options].filter((option) => !option.matches(':disabled'));
  const ahead = (sign < 0 ? options.reverse() : options).filter(
    ({ index }) => (index - select.selectedIndex) * sign > 0,
  );
  const option = ahead.at(unit === 'character' || unit === 'line' ? 0 : -1);
  if (!option) return;
  select.selectedIndex = option.index;
  sendChange(select);
}

function scroll(box: Element, { unit, sign }: Move): void {
  const down = { character: 0, line: LINE_PX, page: box.clientHeight * PAGE_SHARE, lineboundary: box.scrollHeight };
  box.scrollBy({ left: unit === 'character' ? sign * LINE_PX : 0, top: sign * down[unit], behavior: 'instant' });
}

export function moveWith(element: Element, { key, shiftKey }: Keystroke): void {
  const move = MOVES[key];
  if (!move) return;
  const isArrow = key.startsWith('Arrow');
  const steps = isArrow && (isInput(element, 'range') || (move.unit === 'line' && isInput(element, 'number')));
  const box = textBoxOf(element);
  if (steps && element instanceof HTMLInputElement && !isReadOnly(element)) step(element, move);
  else if (box) moveCaret(box, move, shiftKey);
  else if (element instanceof HTMLSelectElement) moveOption(element, move);
  else if (isArrow && isInput(element, 'radio')) {
    const group = radiosWith(element);
    const next = group.at((group.indexOf(element) + move.sign) % group.length);
    moveFocus(next ?? element);
    next?.click();
  } else if (isEditable(element) && move.unit !== 'page') {
    getSelection()?.modify(shiftKey ? 'extend' : 'move', move.sign < 0 ? 'backward' : 'forward', move.unit);
  } else scroll(scrollerAround(element), key === ' ' && shiftKey ? { ...move, sign: -1 } : move);
}
