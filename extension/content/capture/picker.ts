import { refOf } from '../dom/refs.ts';
import { parentOf } from '../dom/tree.ts';

const HINT = 'Click an element. ↑ ↓ wider or narrower, ← → neighbours, Enter to capture, Esc to cancel.';

function styled(parent: ParentNode, css: string): HTMLElement {
  const element = document.createElement('div');
  element.style.cssText = css;
  parent.append(element);
  return element;
}

/** Lets the person point at an element, by mouse or keyboard. Gives its ref, or null if they cancel. */
export function pickElement(closed: AbortSignal): Promise<string | null> {
  // A sheet in the top layer takes every click, so the page and its frames get none.
  const sheet = styled(document.documentElement, 'all:initial;position:fixed;inset:0;cursor:crosshair');
  sheet.popover = 'manual';
  sheet.showPopover();
  const shadow = sheet.attachShadow({ mode: 'closed' });
  const outline = styled(
    shadow,
    'position:fixed;pointer-events:none;box-sizing:border-box;border:2px solid #3b52e0;background:#3b52e024',
  );
  styled(
    shadow,
    'position:fixed;pointer-events:none;top:12px;left:50%;translate:-50%;width:max-content;max-width:90%;padding:8px 14px;border-radius:8px;background:#1b1e26;color:#fff;font:14px system-ui,sans-serif',
  ).textContent = HINT;

  let picked: Element | undefined;
  const narrower: Element[] = [];
  const pick = (element: Element | null | undefined): void => {
    picked = element ?? picked;
    const { x = 0, y = 0, width = 0, height = 0 } = picked?.getBoundingClientRect() ?? {};
    Object.assign(outline.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  };
  const pickAt = (x: number, y: number): void => {
    narrower.length = 0;
    let element = document.elementsFromPoint(x, y).find((hit) => hit !== sheet);
    for (
      let inner = element;
      inner;
      inner = element?.shadowRoot?.elementsFromPoint(x, y).find((hit) => element?.shadowRoot?.contains(hit))
    ) {
      element = inner;
    }
    pick(element);
  };
  pickAt(innerWidth / 2, innerHeight / 2);

  return new Promise((resolve) => {
    const done = new AbortController();
    const options = { capture: true, signal: done.signal };
    const finish = (element?: Element): void => {
      done.abort();
      sheet.remove();
      resolve(element ? refOf(element) : null);
    };
    const keys: Record<string, () => void> = {
      Escape: () => finish(),
      Enter: () => finish(picked),
      ArrowUp() {
        if (picked && parentOf(picked)) narrower.push(picked);
        pick(picked && parentOf(picked));
      },
      ArrowDown: () => pick(narrower.pop() ?? picked?.firstElementChild),
      ArrowLeft: () => pick(picked?.previousElementSibling),
      ArrowRight: () => pick(picked?.nextElementSibling),
    };
    const take = <Name extends keyof WindowEventMap>(name: Name, act?: (event: WindowEventMap[Name]) => void): void =>
      addEventListener(
        name,
        (event) => {
          event.preventDefault();
          event.stopImmediatePropagation();
          if (event.isTrusted) act?.(event);
        },
        options,
      );
    for (const name of ['pointerdown', 'mousedown', 'pointerup', 'mouseup'] as const) take(name);
    take('mousemove', ({ clientX, clientY }) => pickAt(clientX, clientY));
    take('click', () => finish(picked));
    take('keydown', ({ key }) => keys[key]?.());
    addEventListener('scroll', () => pick(picked), options);
    closed.addEventListener('abort', () => finish(), { signal: done.signal });
  });
}
