/** The debugger detaches just before the muting ends, but its blur can arrive a little later. */
const LINGER_MS = 500;

const TYPES = ['blur', 'focusout'];

let lingering: AbortSignal | undefined;
let mutedUntil = 0;
let jobs = 0;
let windowBlurred = false;

function mute(event: Event): void {
  const muted = jobs > 0 || performance.now() < mutedUntil;
  if (!muted || !event.isTrusted || document.hasFocus()) return;
  event.stopImmediatePropagation();
  windowBlurred ||= event.target === window;
}

/** An editor that heard the window's blur all the same would ignore keys until its field has the focus again. */
export function refocus(field: Element): void {
  if (windowBlurred && field.matches(':read-write')) field.dispatchEvent(new FocusEvent('focus'));
  windowBlurred = false;
}

/** The window's own listeners run in the order they were added, so call this early, ahead of any later menu. */
export function listenForBlur(): void {
  lingering = undefined;
  for (const name of TYPES) addEventListener(name, mute, { capture: true });
}

export function stopListeningForBlur(): void {
  // A timer would count as one of the page's.
  const own = AbortSignal.timeout(LINGER_MS);
  lingering = own;
  own.addEventListener('abort', () => {
    if (lingering === own) for (const name of TYPES) removeEventListener(name, mute, { capture: true });
  });
}

/**
 * Chrome's debugger gives a hidden page the focus and takes it back on detaching, and menus close when they hear
 * that. This keeps it from them. Focus that moves within the page is heard as usual.
 */
export function muteBlur(closed: AbortSignal): void {
  jobs++;
  closed.addEventListener('abort', () => {
    jobs--;
    mutedUntil = performance.now() + LINGER_MS;
  });
}
