// Where Chrome and Firefox differ for a script in a page.
const IS_FIREFOX: boolean = import.meta.env.FIREFOX;

export function closedShadowRootOf(element: HTMLElement): ShadowRoot | null {
  if (!IS_FIREFOX) return chrome.dom.openOrClosedShadowRoot(element);
  return (element as { openOrClosedShadowRoot?: ShadowRoot | null }).openOrClosedShadowRoot ?? null;
}

/** Pages capture the pointer by this id, and only the real mouse's is valid. */
export const MOUSE_POINTER_ID = IS_FIREFOX ? 0 : 1;

/** Firefox lets an extension's script run on inside the page's `alert()`. Chrome stops all script under a dialog. */
export const RUNS_UNDER_DIALOG = IS_FIREFOX;

/** Chrome leaves a gap in a picture for an image that it decodes off the main thread. */
export const DRAWS_UNDECODED_IMAGES = IS_FIREFOX;

/** Firefox gives a hidden page one animation frame a second, even while it is made to render. */
export const SLOWS_HIDDEN_PAGES = IS_FIREFOX;

/** Whether pictures show an element that has a CSS mask. Firefox leaves it out in a frame from another site. */
export function capturesCssMasks(): boolean {
  if (!IS_FIREFOX) return true;
  let view: Window = window;
  while (view.frameElement) view = view.parent;
  return view === view.parent;
}
