// Where Chrome and Firefox differ for a script in a page.
const IS_FIREFOX: boolean = import.meta.env.FIREFOX;

export function closedShadowRootOf(element: HTMLElement): ShadowRoot | null {
  if (!IS_FIREFOX) return chrome.dom.openOrClosedShadowRoot(element);
  return (element as { openOrClosedShadowRoot?: ShadowRoot | null }).openOrClosedShadowRoot ?? null;
}

/** Firefox hides some of an object from a content script, and from the page some of what a content script puts in. */
export const pageViewOf = <T extends object>(object: T): T =>
  (object as { wrappedJSObject?: T }).wrappedJSObject ?? object;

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

/** A script's own Copy or Paste event, with data of its own by type. */
export function clipboardEvent(type: 'copy' | 'paste', data: Record<string, string>): ClipboardEvent {
  const init = { clipboardData: new DataTransfer(), bubbles: true, cancelable: true, composed: true };
  const event = new ClipboardEvent(type, init);
  // Firefox gives the event a store of its own, and keeps from the page what an extension's script has put there.
  const store = pageViewOf(event).clipboardData;
  for (const [format, text] of Object.entries(data)) store?.setData(format, text);
  return event;
}
