// How the gesture hooks, which run among the page's own scripts, and the content script talk: by events on the document.

/** From the hooks. Its `detail` is a `GestureNews`, a space and a text. Cancelling `copying` refuses the copy. */
export const GESTURE_NEWS = 'tabshot:gesture';
export type GestureNews = 'pop-up' | 'copying' | 'copy' | 'paste' | 'fullscreen' | 'print' | 'sending-form';

/** From the hooks, with a file input as the `relatedTarget`, which is how an element gets from one world to the other. */
export const CHOOSER_ASKED = 'tabshot:chooser-asked';
export const DETACHED_INPUT_CLICKED = 'tabshot:detached-input-clicked';

/** From the hooks: on the element that has captured a made-up pointer, or on the document when none has any more. */
export const POINTER_CAPTURED = 'tabshot:pointer-captured';

/** From the hooks: a listener of the page is keeping a real event from all later ones, the content script's included. */
export const EVENT_STOPPED = 'tabshot:event-stopped';

/** To the hooks, which cancel it to show that they are there: stay for `GESTURES_MS` from now. */
export const KEEP_GESTURE_HOOKS = 'tabshot:keep-gesture-hooks';
/** To the hooks: put the browser's functions back. */
export const END_GESTURE_HOOKS = 'tabshot:end-gesture-hooks';

/** As long as Chrome's debugger lets a page believe that it has the focus, which reading the clipboard needs. */
export const GESTURES_MS = 35_000;
