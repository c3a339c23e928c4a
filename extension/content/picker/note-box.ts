// Where the person writes a note on an element for their agent. The agent takes the note for the person's own words, so
// the page neither hears them nor can put any in.

import { contains } from '../../../protocol/model/geometry.ts';
import { MAX_NOTE_CHARS } from '../../../protocol/model/picks.ts';
import { boxOf } from '../dom/scrollers.ts';

const WIDTH = 340;
const HEIGHT = 80;
const MARGIN = 8;
/** A dialog that holds the focus would take it back on hearing these, and a menu would close. */
const UNHEARD = 'focus blur focusin focusout paste cut copy compositionstart compositionupdate compositionend'.split(
  ' ',
);

export class NoteBox {
  /** The note, or null if the person drops the element. */
  readonly written: Promise<string | null>;
  readonly #box = document.createElement('label');
  readonly #field = document.createElement('input');
  readonly #listening = new AbortController();
  readonly #end: (note: string | null) => void;
  #note = '';

  constructor(parent: HTMLElement, beside: DOMRect) {
    const { promise, resolve } = Promise.withResolvers<string | null>();
    [this.written, this.#end] = [promise, resolve];
    const left = Math.max(MARGIN, Math.min(beside.left, innerWidth - WIDTH - 3 * MARGIN));
    const below = beside.bottom + MARGIN;
    const top = Math.max(
      MARGIN,
      below + HEIGHT < innerHeight ? below : Math.min(beside.top - 4 * MARGIN, innerHeight) - HEIGHT,
    );
    this.#box.style.cssText = `position:fixed;left:${left}px;top:${top}px;width:${WIDTH}px;max-width:94vw;box-sizing:border-box;display:grid;gap:6px;padding:10px;border-radius:8px;background:#1b1e26;outline:1px solid #fff6;color:#c9cdd8;font:12px/1.4 system-ui,sans-serif;pointer-events:auto;cursor:default`;
    this.#field.style.cssText =
      'min-width:0;padding:6px 8px;border:0;border-radius:5px;outline:2px solid #7f90ff;background:#fff;color:#1b1e26;font:14px/1.4 system-ui,sans-serif';
    Object.assign(this.#field, {
      placeholder: 'What should your agent do here?',
      maxLength: MAX_NOTE_CHARS,
      autocomplete: 'off',
    });
    this.#box.append(this.#field, 'Enter keeps it, also without a note. Esc drops it.');
    parent.append(this.#box);
    this.#listen();
    this.#field.focus({ preventScroll: true });
  }

  #listen(): void {
    const keepFromPage = (type: string, hear?: (event: Event) => void): void => {
      const listener = (event: Event): void => {
        event.stopImmediatePropagation();
        hear?.(event);
      };
      addEventListener(type, listener, { capture: true, signal: this.#listening.signal });
    };
    for (const type of UNHEARD) keepFromPage(type);
    // A page can write into any focused field with `execCommand`, which gives no `beforeinput`.
    let isTyped = false;
    keepFromPage('beforeinput', ({ isTrusted }) => (isTyped = isTrusted));
    keepFromPage('input', () => {
      if (isTyped) this.#note = this.#field.value;
      else this.#field.value = this.#note;
      isTyped = false;
    });
  }

  /** Whether the browser should do what it does with this key or press. */
  takes(event: Event): boolean {
    if (event instanceof MouseEvent)
      return contains(boxOf(this.#box), { x: event.clientX, y: event.clientY, width: 0, height: 0 });
    if (!(event instanceof KeyboardEvent) || event.isComposing) return true;
    const { key, type, repeat } = event;
    if (type === 'keydown' && !repeat && (key === 'Enter' || key === 'Escape'))
      this.#end(key === 'Enter' ? this.#note.trim() : null);
    else if (type === 'keydown') this.#field.focus({ preventScroll: true });
    return !['Enter', 'Escape', 'Tab'].includes(key);
  }

  /** `giveFocusBack` runs while the page still hears nothing of the focus. */
  remove(giveFocusBack?: () => void): void {
    this.#box.remove();
    giveFocusBack?.();
    this.#listening.abort();
    this.#end(null);
  }
}
