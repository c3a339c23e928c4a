/** From the background to the script in a page. */
export const PAGE_PORT = 'page';
/** Held by Chrome's offscreen page, to notice that the service worker has stopped. */
export const WAKER_PORT = 'waker';
