import { apart } from '../../../protocol/model/geometry.ts';
import { refOf } from '../dom/refs.ts';
import { isVisible, parentOf } from '../dom/tree.ts';
import { Overlay } from './overlay.ts';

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

/** Lets the person point at an element, by mouse or keyboard. Gives its ref, or null if they cancel. */
export function pickElement(closed: AbortSignal): Promise<string | null> {
  const overlay = new Overlay();
  const { sheet } = overlay;
  const { promise, resolve } = Promise.withResolvers<string | null>();
  const done = new AbortController();
  const narrower: Element[] = [];
  let picked: Element | undefined;
  let pointer = { x: -1, y: -1 };
  /** Set once the person has decided. The sheet stays a moment longer. */
  let leaving: ReturnType<typeof setTimeout> | undefined;

  function pick(element: Element | null | undefined): void {
    if (leaving) return;
    picked = element ?? picked;
    overlay.mark(picked);
  }

  function pickAt(x: number, y: number): void {
    narrower.length = 0;
    pick(elementAt(x, y, sheet));
  }

  function finish(): void {
    clearTimeout(leaving);
    done.abort();
    overlay.remove();
    resolve(leaving && picked ? refOf(picked) : null);
  }

  function decide(element: Element | undefined): void {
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
      event.preventDefault();
      event.stopImmediatePropagation();
      act?.(event);
    };
    addEventListener(name, listener, options);
  }
  for (const name of SWALLOWED) take(name);
  take('pointermove', onPointer);
  take('mousemove');
  take('pointerdown', (event) => leaving || onPointer(event));
  take('click', () => decide(picked));
  take('contextmenu', () => decide(undefined));
  take('keydown', ({ key }) => keys[key]?.());
  take('keyup', ({ key }) => leaving && (key === 'Enter' || key === 'Escape') && finish());
  addEventListener('scroll', () => pick(picked), options);
  // The frame has the focus only once the event is over.
  addEventListener('blur', () => setTimeout(() => done.signal.aborted || overlay.takeKeyboard()), options);
  closed.addEventListener('abort', finish, { signal: done.signal });

  pickAt(innerWidth / 2, innerHeight / 2);
  return promise;
}
