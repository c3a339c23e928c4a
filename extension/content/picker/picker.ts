import { apart } from '../../../protocol/model/geometry.ts';
import type { CaptureCalls } from '../../messages/capture-calls.ts';
import { refOf } from '../dom/refs.ts';
import { isVisible, parentOf } from '../dom/tree.ts';
import type { NoteBox } from './note-box.ts';
import { Overlay } from './overlay.ts';

const KEYS = '↑ ↓ wider or narrower, ← → neighbours';
const HINTS = {
  capture: `Click an element. ${KEYS}, Enter to capture, Esc to cancel.`,
  first: `Click an element to show it to your agent. ${KEYS}, Enter to choose, Esc to leave.`,
  held: 'One moment…',
  note: 'Write a note for your agent.',
  next: (kept: number): string =>
    `${kept} kept for your agent. Click another element, or press Esc and tell your agent.`,
};

/** The second click of a double click, or a key that is held, comes within this time, and must not reach the page. */
const REPEAT_MS = 500;
/** A pointer that has moved this far will not click a second time. */
const REPEAT_PX = 8;
const SWALLOWED = ['pointerup', 'mousedown', 'mouseup', 'dblclick', 'auxclick', 'keypress'] as const;

function elementAt(x: number, y: number, sheet: Element): Element | undefined {
  let found: Element | undefined;
  for (let root: Document | ShadowRoot | null = document; root; ) {
    const within: Node = root;
    const hit: Element | undefined = root.elementsFromPoint(x, y).find((one) => one !== sheet && within.contains(one));
    found = hit ?? found;
    root = hit?.shadowRoot ?? null;
  }
  return found;
}

/** The nearest element from `first` on that can be pictured. */
function shownFrom(
  first: Element | null | undefined,
  way: 'nextElementSibling' | 'previousElementSibling',
  sheet: Element,
): Element | undefined {
  let element = first;
  while (element && (element === sheet || !isVisible(element))) element = element[way];
  return element ?? undefined;
}

interface Picker {
  /** The ref of the next element that the person chooses, or null if they leave. */
  next: () => Promise<string | null>;
  askForNote: () => Promise<string | null>;
}

/** Lets the person point at elements, by mouse or keyboard. For a capture it leaves with the first. */
function startPicker(closed: AbortSignal, purpose: 'capture' | 'agent'): Picker {
  const overlay = new Overlay(purpose === 'capture' ? HINTS.capture : HINTS.first);
  const { sheet } = overlay;
  let choice = Promise.withResolvers<string | null>();
  /** From the choice of an element for an agent until its note is written. */
  let isHeld = false;
  let noteBox: NoteBox | undefined;
  let kept = 0;
  const done = new AbortController();
  const narrower: Element[] = [];
  let picked: Element | undefined;
  let pointer = { x: -1, y: -1 };
  /** Set once the person has decided. The sheet stays a moment longer. */
  let leaving: ReturnType<typeof setTimeout> | undefined;

  function pick(element: Element | null | undefined): void {
    if (leaving) return;
    if (!isHeld) picked = element ?? picked;
    overlay.mark(picked);
  }

  function pickAt(x: number, y: number): void {
    narrower.length = 0;
    pick(elementAt(x, y, sheet));
  }

  function finish(): void {
    clearTimeout(leaving);
    done.abort();
    noteBox?.remove();
    overlay.remove();
    choice.resolve(leaving && picked ? refOf(picked) : null);
  }

  function decide(element: Element | undefined): void {
    if (element && purpose === 'agent' && !leaving) {
      isHeld = true;
      overlay.sayHint(HINTS.held);
      choice.resolve(refOf(element));
      choice = Promise.withResolvers();
      return;
    }
    if (!leaving) {
      picked = element;
      overlay.hide();
    }
    clearTimeout(leaving);
    leaving = setTimeout(finish, REPEAT_MS);
  }

  function onPointer({ clientX: x, clientY: y }: MouseEvent): void {
    const moved = apart({ x, y }, pointer);
    if (leaving && moved > REPEAT_PX) finish();
    // A click where the pointer already was keeps what the arrow keys chose.
    if (leaving || moved < 1) return;
    pointer = { x, y };
    overlay.stayOnTop();
    overlay.keepHintAwayFrom(y);
    pickAt(x, y);
  }

  function moveTo(element: Element | null | undefined): void {
    if (leaving) return;
    element?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    pick(element);
  }

  const keys: Record<string, () => void> = {
    Escape: () => decide(undefined),
    Enter: () => decide(picked),
    ArrowUp() {
      const wider = picked && parentOf(picked);
      if (picked && wider) narrower.push(picked);
      pick(wider);
    },
    ArrowDown: () =>
      moveTo(
        narrower.pop() ?? shownFrom((picked?.shadowRoot ?? picked)?.firstElementChild, 'nextElementSibling', sheet),
      ),
    ArrowLeft: () => moveTo(shownFrom(picked?.previousElementSibling, 'previousElementSibling', sheet)),
    ArrowRight: () => moveTo(shownFrom(picked?.nextElementSibling, 'nextElementSibling', sheet)),
  };

  const options = { capture: true, signal: done.signal };
  function take<Name extends keyof WindowEventMap>(name: Name, act?: (event: WindowEventMap[Name]) => void): void {
    const listener = (event: WindowEventMap[Name]): void => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      if (!noteBox?.takes(event)) event.preventDefault();
      if (!isHeld) act?.(event);
      // The element may be waiting for an agent's call in this tab to end.
      else if (!noteBox && event instanceof KeyboardEvent && event.key === 'Escape') finish();
    };
    addEventListener(name, listener, options);
  }
  for (const name of SWALLOWED) take(name);
  take('pointermove', onPointer);
  take('mousemove');
  take('pointerdown', (event) => leaving || onPointer(event));
  take('click', () => decide(picked));
  take('contextmenu', () => decide(undefined));
  // A key that is still down from the note would else choose the element again, or end the pointing.
  take('keydown', ({ key, repeat }) => (repeat && !leaving && !key.startsWith('Arrow')) || keys[key]?.());
  take('keyup', ({ key }) => leaving && (key === 'Enter' || key === 'Escape') && finish());
  addEventListener('scroll', () => pick(picked), options);
  // The frame has the focus only once the event is over.
  addEventListener('blur', () => setTimeout(() => done.signal.aborted || overlay.takeKeyboard()), options);
  closed.addEventListener('abort', finish, { signal: done.signal });

  async function askForNote(): Promise<string | null> {
    noteBox = picked && !done.signal.aborted ? overlay.openNoteBox(picked) : undefined;
    overlay.sayHint(HINTS.note);
    const note = (await noteBox?.written) ?? null;
    [noteBox, isHeld] = [undefined, false];
    if (note !== null) kept++;
    overlay.sayHint(kept ? HINTS.next(kept) : HINTS.first);
    return note;
  }

  pickAt(innerWidth / 2, innerHeight / 2);
  return { next: () => choice.promise, askForNote };
}

export function pickerCalls(closed: AbortSignal): Pick<CaptureCalls, 'pickElement' | 'pointAtElement' | 'askForNote'> {
  let pointing: Picker | undefined;
  return {
    pickElement: () => startPicker(closed, 'capture').next(),
    pointAtElement() {
      pointing ??= startPicker(closed, 'agent');
      return pointing.next();
    },
    askForNote: async () => pointing?.askForNote() ?? null,
  };
}
