// Whether the document is as its latest picture has it, as far as a script can tell. The browser tells of what it has
// drawn, but only some frames later.

let watch: AbortController | undefined;
const observer = new MutationObserver(forgetPicture);

export function forgetPicture(): void {
  watch?.abort();
  watch = undefined;
  observer.disconnect();
}

/** Call it just before a picture is taken. The watch ends with the first change. */
export function watchFromPicture(): void {
  forgetPicture();
  watch = new AbortController();
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const type of ['scroll', 'input', 'resize', 'focusin', 'focusout'])
    addEventListener(type, forgetPicture, { capture: true, passive: true, signal: watch.signal });
}

export const isAsPictured = (): boolean => watch !== undefined;
