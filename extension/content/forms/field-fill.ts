// One fill, from the focus to the check of its result. It is a generator, as only the background can send real input
// or wait precisely in a hidden tab: it yields what it needs, and act/plan-fill.ts resumes it when that is done.
import { type Keystroke, plainKeystroke } from '../../../protocol/model/keys.ts';
import { LastingError } from '../../../protocol/rpc/errors.ts';
import type { FillNeed, FillOrder } from '../../messages/form-calls.ts';
import { editorViewOf } from '../dom/editor-view.ts';
import { currentValue, isEditable, textBoxOf } from '../dom/fields.ts';
import { focused } from '../dom/focused.ts';
import { nextTask } from '../dom/next-frame.ts';
import { refOf } from '../dom/refs.ts';
import { holds } from '../dom/tree.ts';
import { AimedElement, targetChanged } from '../input/aim.ts';
import { isToggle } from '../input/fill.ts';
import { moveFocus } from '../input/focus.ts';
import { edit, replaceContent, selectAll, sendChange, writeValue } from '../input/typing.ts';
import { mention } from '../read/describe.ts';
import { boxesFrom, partsForBoxes } from './box-row.ts';
import { copyAll, copySelection, offerKey, offerPaste, selectAllStroke } from './editor-commands.ts';
import { enteredText, type Reading, readField, readLines } from './field-check.ts';
import { checkedBy, fieldOf, optionToPick, refuseUnfit, shownPartOf, textFor } from './fillable.ts';
import { watchSuccessor } from './successor.ts';
import type { TypingGuard } from './typing-guard.ts';

export type Steps<Result = void> = AsyncGenerator<FillNeed, Result, undefined>;

/** How long a page may take to show the text. A switch often asks its server first. */
const SHOW_MS = { field: 300, editor: 150, paste: 2000, toggle: 2000 };
const TYPING_TRIES = 3;
/** The time that a browser takes to type lines grows with their square: minutes for a few thousand. */
const MAX_TYPED_LINES = 200;

export const isEditor = (field: Element): boolean => isEditable(field) || editorViewOf(field) !== undefined;

type Way = 'paste' | 'type';

/** Changes when an editor has taken an edit, also in a hidden tab where it draws nothing. */
function stateOf(field: Element): string {
  const view = editorViewOf(field);
  return view ? [copySelection(field), currentValue(field), enteredText(view)].join() : enteredText(field);
}

async function* until(ms: number, holdsTrue: () => boolean): Steps {
  await nextTask();
  const began = performance.now();
  while (!holdsTrue()) {
    const waited = performance.now() - began;
    if (waited >= ms) return;
    yield { need: 'time', ms: Math.min(ms - waited, 10 + waited / 2) };
  }
}

export class FieldFill {
  field: Element;
  /** Whether anything has reached the field that may have changed it. */
  edited = false;
  readonly #aimed: AimedElement;
  readonly #text: string;
  readonly #isLong: boolean;
  #successor: () => Element | undefined = () => undefined;

  /** With a `guard`, the input is real. */
  constructor(
    private readonly order: FillOrder,
    private readonly guard: TypingGuard | undefined,
  ) {
    this.#aimed = new AimedElement(order.aim);
    this.field = fieldOf(this.#aimed.element);
    this.#text = textFor(this.field, order.text);
    this.#isLong = this.#text.split('\n').length > MAX_TYPED_LINES;
  }

  /** Gives what the field holds in the end, or undefined where that may not be read. */
  async *run(): Steps<Reading | undefined> {
    this.#focus();
    const { field } = this;
    refuseUnfit(field, this.#text);
    const parts = partsForBoxes(field, this.#text);
    if (parts || isToggle(field)) this.#successor = watchSuccessor(field);
    if (isToggle(field)) {
      yield* this.#toggle();
      return yield* this.#check(SHOW_MS.toggle);
    }
    if (isEditor(field)) return yield* this.#fillEditor();
    if (parts) yield* this.#fillBoxes(parts);
    else if (field instanceof HTMLSelectElement) {
      field.selectedIndex = optionToPick(field, this.#text).index;
      sendChange(field);
    } else if (!textBoxOf(field)) writeValue(field, this.#text);
    else if (this.#text || currentValue(field) || textBoxOf(field)?.validity.badInput) {
      // Backspace in an empty field would remove the tag before it.
      if (this.guard && !this.#isLong) yield* this.#typeForReal(this.guard);
      else {
        this.#needFocus();
        writeValue(this.field, this.#text);
      }
    }
    this.edited = true;
    return yield* this.#check(SHOW_MS.field);
  }

  #focus(): void {
    moveFocus(this.field);
    // Leaving the field before can make a list sort itself anew, and the focus can make the page draw a field anew.
    if (!this.#aimed.follow({ pressed: false })) throw targetChanged();
    const field = fieldOf(this.#aimed.element);
    if (field !== this.field) moveFocus(field);
    this.field = field;
  }

  #losesFocus(): LastingError {
    const other = focused() === document.body || holds(this.field, focused()) ? '' : ` to ${mention(focused())}`;
    return new LastingError(
      'TARGET_NOT_ACTIONABLE',
      `The page moves the focus from ${mention(this.field)}${other}, so nothing was typed.`,
    );
  }

  #needFocus(): void {
    if (!holds(this.field, focused())) throw this.#losesFocus();
  }

  async *#toggle(): Steps {
    const { field } = this;
    if (currentValue(field) === `${checkedBy(field, this.#text)}`) return;
    if (this.guard) yield { need: 'click', ref: refOf(shownPartOf(this.#aimed.element)) };
    else if (field instanceof HTMLElement) field.click();
    this.edited = true;
  }

  async *#fillBoxes(parts: string[]): Steps {
    for (const [at, text] of parts.entries()) {
      this.#follow();
      const box = boxesFrom(this.field)[at];
      // A page may take its boxes away as soon as it has the code.
      if (!box?.isConnected) return;
      const ref = refOf(box);
      const aim = { ref, target: { ref }, trustsRef: true };
      yield* new FieldFill({ ...this.order, aim, text, mayRead: false }, this.guard).run();
      this.edited = true;
      // The page may open the next box only once it has drawn this one.
      await nextTask();
    }
  }

  /** Selects all, and tells whether the editor did that itself. */
  async *#selectInEditor(): Steps<boolean> {
    const taken = yield* this.#press(selectAllStroke());
    if (taken) return true;
    selectAll(this.field);
    // Rich editors keep a selection of their own, and would hear of this one too late. A page may answer by moving it.
    document.dispatchEvent(new Event('selectionchange'));
    selectAll(this.field);
    return false;
  }

  /** Whether the page handled the key itself. */
  async *#press(stroke: Keystroke): Steps<boolean> {
    if (!this.guard) return offerKey(this.field, stroke);
    this.guard.admit(this.field);
    yield { need: 'key', ref: refOf(focused()), stroke };
    return this.guard.tookKey(stroke.key);
  }

  /** Replaces all with real input. What the guard had to stop is typed again. */
  async *#typeForReal(guard: TypingGuard): Steps {
    for (let tries = 0; tries < TYPING_TRIES; tries++) {
      if (tries > 0) this.#focus();
      const { field } = this;
      this.#needFocus();
      if (isEditor(field)) yield* this.#selectInEditor();
      else selectAll(field);
      const before = currentValue(field);
      guard.admit(field);
      if (this.#text) yield { need: 'text', text: this.#text };
      else yield* this.#press(plainKeystroke('Backspace'));
      // A listener of the page can keep the events from the guard.
      if (guard.wasEdited || (!guard.hasStopped && currentValue(field) !== before)) return;
    }
    if (guard.hasStopped || !holds(this.field, focused())) throw this.#losesFocus();
  }

  /** Replaces all in an editor, and waits for it to take the edit. False when it does not handle a paste. */
  async *#replaceInEditor(way: Way): Steps<boolean> {
    const { field, guard } = this;
    const text = this.#text;
    let before = stateOf(field);
    if (way === 'type' && guard && !this.#isLong) yield* this.#typeForReal(guard);
    else {
      this.#needFocus();
      yield* this.#selectInEditor();
      this.#needFocus();
      before = stateOf(field);
      if (way === 'paste' && !offerPaste(field, text)) return false;
      if (way === 'type' && this.#isLong && isEditable(field)) replaceContent(field, text);
      else if (way === 'type' && text) edit(field, 'insertText', text);
      else if (!text && !offerKey(field, plainKeystroke('Backspace'))) edit(field, 'deleteContentBackward');
    }
    this.edited = true;
    // Reading an editor moves its selection, which would cancel a paste that is still under way.
    const hasShown = (): boolean => stateOf(field) !== before || (isEditable(field) && !readField(field, text).fault);
    if (text) yield* until(SHOW_MS.paste, hasShown);
    return true;
  }

  /**
   * Typing is what every editor takes, and in Chrome it is real. But an editor indents typed lines and closes typed
   * brackets, so several lines are pasted, and so is a text that typing has spoilt.
   */
  #waysIntoEditor(): Way[] {
    if (!this.#text) return ['type'];
    return this.guard && isEditable(this.field) && !this.#text.includes('\n') ? ['type', 'paste'] : ['paste', 'type'];
  }

  async *#fillEditor(): Steps<Reading | undefined> {
    const { field } = this;
    // Backspace in an empty block would join it to the block before.
    const isEmpty = isEditable(field) && field.childElementCount <= 1 && !readField(field, '').fault;
    if (!this.#text && isEmpty) return yield* this.#check(0);
    let reading: Reading | undefined;
    for (const way of this.#waysIntoEditor()) {
      if (!(yield* this.#replaceInEditor(way))) continue;
      reading = yield* this.#check(SHOW_MS.editor);
      // A code editor that has refused a paste would make worse of typing.
      if (!reading?.fault || !isEditable(field)) break;
    }
    return reading;
  }

  /** Turns to the field that the page has drawn in the place of the one that was filled. */
  #follow(): void {
    if (this.field.isConnected) return;
    this.field = this.#aimed.follow({ pressed: false })
      ? fieldOf(this.#aimed.element)
      : (this.#successor() ?? this.field);
  }

  #read(): Reading {
    this.#follow();
    const { field } = this;
    // A field that has gone, as one for a code does when it is complete, is judged by what it held last. But the
    // browser sets a checkbox back after a click that the page has handled itself.
    if (!field.isConnected && isToggle(field)) return { value: `${checkedBy(field, this.#text)}` };
    const shown = readField(field, this.#text);
    const drawsItself = editorViewOf(field) !== undefined;
    const mayHoldMore = drawsItself || (isEditable(field) && shown.fault !== undefined);
    const whole = mayHoldMore && holds(field, focused()) ? copyAll(field) : undefined;
    if (whole === undefined) return shown;
    const exact = readLines(field, whole, this.#text, { blankLines: true });
    // A rich editor copies a blank line between two paragraphs.
    return exact.fault && !drawsItself ? readLines(field, whole, this.#text) : exact;
  }

  /** Reads the field until it holds the text, for at most `ms`. */
  async *#check(ms: number): Steps<Reading | undefined> {
    if (!this.order.mayRead) return undefined;
    let reading: Reading | undefined;
    yield* until(ms, () => {
      reading = this.#read();
      return !reading.fault;
    });
    return reading;
  }
}
