/** The debugger detaches just before the port closes, but its blur can arrive a little later. */
const LINGER_MS = 500;

let mutedUntil = 0;
let jobs = 0;

function mute(event: Event): void {
  const muted = jobs > 0 || performance.now() < mutedUntil;
  if (muted && event.isTrusted && !document.hasFocus()) event.stopImmediatePropagation();
}

/**
 * Chrome's debugger gives a hidden page the focus and takes it back on detaching, and menus close when they hear
 * that. This keeps it from them. Focus that moves within the page is heard as usual.
 */
export function muteBlur(closed: AbortSignal): void {
  // The window's own listeners run in the order they were added, so this one stays, ahead of a later menu's.
  for (const name of ['blur', 'focusout']) addEventListener(name, mute, { capture: true });
  jobs++;
  closed.addEventListener('abort', () => {
    jobs--;
    mutedUntil = performance.now() + LINGER_MS;
  });
}
