// What the picker puts on a page: a clear sheet that takes every click, the outline of the chosen element, a hint
// and at times a field for a note.
import { focused, focusedIn } from '../dom/focused.ts';
import { anyShadowRoot, type FrameElement, holds, isFrame, walk } from '../dom/tree.ts';
import { noteChange } from '../dom/wait-for-paint.ts';
import { NoteBox } from './note-box.ts';

const TAG = 'position:fixed;width:max-content;border-radius:6px;color:#fff;font:13px/1.4 system-ui,sans-serif';
const LABEL_HEIGHT = 24;
/** The hint moves to the bottom while the pointer is this near the top. */
const HINT_ZONE = 80;

function styled(parent: ParentNode | undefined, css: string): HTMLElement {
  const element = document.createElement('div');
  element.style.cssText = css;
  parent?.append(element);
  return element;
}

/**
 * Where the sheet must be. All that is outside a modal dialog is inert, and a click outside an open popover closes the
 * popover, whatever a listener does.
 */
function placeForSheet(): ParentNode {
  const open: Element[] = [];
  const isOpen = (element: Element): boolean => element.matches('dialog:modal, :popover-open:not([popover=manual i])');
  walk(document.documentElement, (element) => void (isOpen(element) && open.push(element)), anyShadowRoot);
  const modals = open.filter((element) => element.matches(':modal'));
  const modal = modals.findLast((one) => holds(one, focusedIn(focused()))) ?? modals.at(-1);
  const top = open.findLast((element) => !modal || holds(modal, element));
  return top ? (anyShadowRoot(top) ?? top) : document.documentElement;
}

/** The field that has the focus in a frame. Of a frame from another site, only the frame itself is known. */
function focusHolderIn(frame: FrameElement): HTMLElement {
  const inner = frame.contentDocument?.activeElement;
  const view = inner?.ownerDocument.defaultView;
  if (!view || !(inner instanceof view.HTMLElement) || inner === inner.ownerDocument.body) return frame;
  return inner instanceof view.HTMLIFrameElement ? focusHolderIn(inner) : inner;
}

const overlays = new Set<Overlay>();

export const isPickerSheet = (element: Element): boolean => [...overlays].some(({ sheet }) => sheet === element);

/** Keeps every picker out of a picture. Gives the undo. */
export function hidePickers(): () => void {
  const undos = [...overlays].map((overlay) => overlay.hide());
  return () => {
    for (const undo of undos) undo();
  };
}

export class Overlay {
  readonly sheet = styled(undefined, 'all:initial;position:fixed;inset:0;cursor:crosshair;outline:0');
  readonly #marks: HTMLElement;
  readonly #outline: HTMLElement;
  readonly #label: HTMLElement;
  readonly #hint: HTMLElement;
  #hiders = 0;
  #focusHolder: HTMLElement | undefined;

  constructor(hint: string) {
    this.sheet.popover = 'manual';
    this.sheet.tabIndex = -1;
    const shadow = this.sheet.attachShadow({ mode: 'closed' });
    // A page's rule for the backdrops of its own dialogs would shade the page.
    shadow.appendChild(document.createElement('style')).textContent = ':host::backdrop{display:none!important}';
    this.#marks = styled(shadow, 'pointer-events:none');
    this.#outline = styled(
      this.#marks,
      'position:fixed;box-sizing:border-box;border:2px solid #3b52e0;outline:1px solid #fff;background:#3b52e024',
    );
    this.#label = styled(this.#marks, `${TAG};padding:1px 7px;background:#3b52e0`);
    this.#hint = styled(
      this.#marks,
      `${TAG};top:12px;left:50%;translate:-50%;max-width:90%;padding:8px 14px;background:#1b1e26;outline:1px solid #fff6`,
    );
    this.sayHint(hint);
    overlays.add(this);
    this.stayOnTop();
  }

  /** Also puts the sheet back after the page has closed the dialog or popover that it was in. */
  stayOnTop(): void {
    if (this.sheet.checkVisibility()) return;
    placeForSheet().append(this.sheet);
    this.sheet.showPopover();
    this.takeKeyboard();
  }

  /** Keys that go to a frame never reach this document. Any other focus stays, so that an open menu does too. */
  takeKeyboard(): void {
    const holder = focusedIn(focused());
    if (!isFrame(holder)) return;
    this.#focusHolder = focusHolderIn(holder);
    this.sheet.focus({ preventScroll: true });
  }

  mark(element: Element | undefined): void {
    const { x = 0, y = 0, width = 0, height = 0 } = element?.getBoundingClientRect() ?? {};
    Object.assign(this.#outline.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    this.#label.textContent = `${element?.localName ?? ''} ${Math.round(width)} × ${Math.round(height)}`;
    const top = y >= LABEL_HEIGHT ? y - LABEL_HEIGHT : Math.max(0, y) + 4;
    Object.assign(this.#label.style, { left: `${Math.max(0, Math.min(x, innerWidth - 150))}px`, top: `${top}px` });
  }

  sayHint(hint: string): void {
    this.#hint.textContent = hint;
  }

  /** Shows a field for a note beside the element, until the note is written. */
  openNoteBox(element: Element): NoteBox {
    const holder = focusedIn(focused());
    const box = new NoteBox(this.#marks, element.getBoundingClientRect());
    const giveFocusBack = (): void => void (holder instanceof HTMLElement && holder.focus({ preventScroll: true }));
    void box.written.then(() => box.remove(giveFocusBack));
    return box;
  }

  keepHintAwayFrom(y: number): void {
    Object.assign(this.#hint.style, y < HINT_ZONE ? { top: 'auto', bottom: '12px' } : { top: '12px', bottom: 'auto' });
  }

  /** The sheet stays, and goes on taking clicks. Gives the undo. */
  hide(): () => void {
    const count = (by: number): void => {
      this.#hiders += by;
      this.#marks.style.display = this.#hiders ? 'none' : '';
      noteChange();
    };
    count(1);
    return () => count(-1);
  }

  remove(): void {
    overlays.delete(this);
    this.sheet.remove();
    this.#focusHolder?.focus({ preventScroll: true });
    noteChange();
  }
}
