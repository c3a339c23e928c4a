// One fill, from the focus to the check of its result: of an agent's text, or of a secret from the vault.
import { type Keystroke, plainKeystroke } from '../../../protocol/model/keys.ts';
import { LastingError } from '../../../protocol/rpc/errors.ts';
import { editorViewOf } from '../dom/editor-view.ts';
import { currentValue, isEditable, textBoxOf } from '../dom/fields.ts';
import { focused } from '../dom/focused.ts';
import { nextTask } from '../dom/next-frame.ts';
import { refOf } from '../dom/refs.ts';
import { holds } from '../dom/tree.ts';
import { AimedElement, targetChanged } from '../input/aim.ts';
import { isToggle } from '../input/fill.ts';
import { moveFocus } from '../input/focus.ts';
import { click } from '../input/pointer.ts';
import { middleOf } from '../input/reach.ts';
import {
  edit,
  offerAndReplace,
  replaceByCommand,
  replaceContent,
  selectAll,
  sendChange,
  typeKeys,
  writeValue,
} from '../input/typing.ts';
import { mention } from '../read/describe.ts';
import { boxesFrom, partsForBoxes } from './box-row.ts';
import { copyAll, copySelection, offerKey, offerPaste, selectAllStroke } from './editor-commands.ts';
import { enteredText, type Reading, readField, readLines } from './field-check.ts';
import { checkedBy, fieldOf, optionsToPick, refuseUnfit, shownPartOf, textFor } from './fillable.ts';
import { SHOW_MS, type Steps, until } from './steps.ts';
import { watchSuccessor } from './successor.ts';
import type { TypingGuard } from './typing-guard.ts';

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

/**
 * Real input goes to whatever has the focus in the tab when it arrives, and no guard covers a document that has only
 * just come. So a secret is never a part of real input: its document makes each edit, straight after `check`.
 */
export interface SecretEntry {
  /**
   * A `command` is the browser's own edit between the halves of a real key that types nothing, so every event is
   * trusted. The other two are script events: one edit, or a key for each character.
   */
  by: 'command' | 'script' | 'keys';
  /** Throws unless this field may have the secret. It has just been given the focus. */
  check: (field: Element) => void;
  /** The boxes among which the secret is shared, and the part for each. */
  row?: { boxes: HTMLInputElement[]; parts: string[] };
}

interface FillOptions {
  mayRead: boolean;
  /** With a guard, the text is sent as real input. */
  guard?: TypingGuard;
  /** Without one, whether a real key that types nothing is to go down and up around the edit. */
  inKey?: boolean;
  secret?: SecretEntry;
}

type Followed = Pick<AimedElement, 'element' | 'follow'>;

/** For a fill that turns to no other element, should the page draw this one anew. */
export const exactly = (element: Element): Followed => ({ element, follow: () => element.isConnected });

export class FieldFill {
  field: Element;
  /** Whether anything has reached the field that may have changed it. */
  edited = false;
  /** What the field or its row held as the last edit ended. A page that sends a complete code empties it soon after. */
  heldAtEnd = '';
  readonly #aimed: Followed;
  readonly #text: string;
  readonly #options: FillOptions;
  readonly #isLong: boolean;
  #successor: () => Element | undefined = () => undefined;

  constructor(aimed: Followed, text: string, options: FillOptions) {
    this.#aimed = aimed;
    this.field = fieldOf(aimed.element);
    this.#text = textFor(this.field, text);
    this.#options = options;
    this.#isLong = this.#text.split('\n').length > MAX_TYPED_LINES;
  }

  /** Gives what the field holds in the end, or undefined where that may not be read. */
  async *run(): Steps<Reading | undefined> {
    yield* this.#clickInto();
    this.#focus();
    const { field } = this;
    const { secret } = this.#options;
    const parts = secret ? secret.row?.parts : partsForBoxes(field, this.#text);
    if (!parts) refuseUnfit(field, this.#text);
    if (parts || isToggle(field)) this.#successor = watchSuccessor(field);
    if (isToggle(field)) {
      yield* this.#toggle();
      return yield* this.#check(SHOW_MS.widget);
    }
    if (isEditor(field)) return yield* this.#fillEditor();
    if (parts) yield* this.#fillBoxes(parts);
    else if (field instanceof HTMLSelectElement) {
      const picked = optionsToPick(field, this.#text);
      if (field.multiple) for (const option of field.options) option.selected = picked.includes(option);
      else field.selectedIndex = picked[0]?.index ?? -1;
      sendChange(field);
    } else if (textBoxOf(field)) yield* this.#fillBox();
    else writeValue(field, this.#text);
    this.edited = true;
    return yield* this.#check(SHOW_MS.field);
  }

  /** Many a field opens its list only when it is pressed. */
  async *#clickInto(): Steps {
    const { guard, inKey, secret, mayRead } = this.#options;
    const { field } = this;
    if (secret || !mayRead || !textBoxOf(field) || isEditor(field) || focused() === field) return;
    // A click in a link or a button would do more than enter the field.
    if (field.closest('a[href], button, summary')) return;
    const shown = shownPartOf(this.#aimed.element);
    if (guard || inKey) yield { need: 'press', ref: refOf(shown) };
    else {
      const aimed = new AimedElement({ ref: refOf(shown), target: { ref: refOf(shown) }, trustsRef: true });
      await click(aimed, { point: middleOf(shown), button: 'left', count: 1 });
    }
  }

  #focus(): void {
    moveFocus(this.field);
    // Leaving the field before can make a list sort itself anew, and the focus can make the page draw a field anew.
    if (!this.#aimed.follow({ pressed: false })) throw targetChanged();
    const field = fieldOf(this.#aimed.element);
    if (field !== this.field) moveFocus(field);
    this.field = field;
    this.#options.secret?.check(field);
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
    if (this.#options.guard) yield { need: 'click', ref: refOf(shownPartOf(this.#aimed.element)) };
    else if (field instanceof HTMLElement) field.click();
    this.edited = true;
  }

  async *#fillBox(): Steps {
    const { guard, inKey, secret } = this.#options;
    // Backspace in an empty field would remove the tag before it.
    if (!this.#text && !currentValue(this.field) && !textBoxOf(this.field)?.validity.badInput) return;
    if (secret) yield* this.#typeSecret(secret);
    else if (guard && !this.#isLong) yield* this.#typeForReal(guard);
    else if (inKey && !this.#isLong) yield* this.#typeInKey();
    else {
      this.#needFocus();
      writeValue(this.field, this.#text);
    }
  }

  async *#typeInKey(): Steps {
    yield { need: 'blank key', type: 'down' };
    this.#needFocus();
    offerAndReplace(this.field, this.#text);
    this.edited = true;
    yield { need: 'blank key', type: 'up' };
  }

  async *#typeSecret({ by }: SecretEntry): Steps {
    const { field } = this;
    if (by === 'command') {
      yield { need: 'blank key', type: 'down' };
      this.#focus();
    }
    if (by === 'keys') await typeKeys(field, this.#text);
    else if (by === 'script' || !replaceByCommand(field, this.#text)) writeValue(field, this.#text);
    this.heldAtEnd = currentValue(field);
    if (by === 'command') yield { need: 'blank key', type: 'up' };
  }

  async *#fillBoxes(parts: string[]): Steps {
    const { guard, inKey, secret } = this.#options;
    for (const [at, text] of parts.entries()) {
      this.#follow();
      const boxes = secret?.row?.boxes ?? boxesFrom(this.field);
      const box = boxes[at];
      // A page may take its boxes away as soon as it has the code.
      if (!box?.isConnected) return;
      // It may also empty them before the last one can be read.
      this.heldAtEnd = boxes.slice(0, at).map(currentValue).join('') + text;
      const options = { mayRead: false, guard, inKey, secret: secret && { ...secret, row: undefined } };
      yield* new FieldFill(exactly(box), text, options).run();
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
    const { guard } = this.#options;
    if (!guard) return offerKey(this.field, stroke);
    guard.admit(this.field);
    yield { need: 'key', ref: refOf(focused()), stroke };
    return guard.tookKey(stroke.key);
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
    const { field } = this;
    const { guard } = this.#options;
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
    return this.#options.guard && isEditable(this.field) && !this.#text.includes('\n')
      ? ['type', 'paste']
      : ['paste', 'type'];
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
    if (!this.#options.mayRead) return undefined;
    let reading: Reading | undefined;
    yield* until(ms, () => {
      reading = this.#read();
      return !reading.fault;
    });
    return reading;
  }
}
