// How the timer hooks, which run among the page's own scripts, and the content script talk: by events on the document.

/** From the hooks. Its `detail` is a `HookNews`, then the job's queue, id and delay, with spaces between. */
export const HOOK_NEWS = 'tabshot:timers';
/** `sent` is for a request, or a message to a socket or a worker. */
export type HookNews = 'booked' | 'cancelled' | 'running' | 'done' | 'sent';
/** From the hooks: a script has asked for a smooth scroll. */
export const SCROLL_ASKED = 'tabshot:scroll-asked';

/** To the hooks: give the page an animation frame. */
export const RUN_FRAMES = 'tabshot:run-frames';
/** The same to entrypoints/hidden-page-hooks.ts, and its order to go. */
export const RUN_ALL_FRAMES = 'tabshot:run-all-frames';
export const UNHOOK_HIDDEN_PAGE = 'tabshot:unhook-hidden-page';
/** To the hooks: put the browser's functions back. */
export const UNHOOK = 'tabshot:unhook';

/** To the hooks that came before the page's scripts: answer, and go. Its `detail` is the longest wait, in ms. */
export const ASK_LOAD_TIMERS = 'tabshot:ask-load-timers';
/**
 * Their answer, with spaces between: how many timers the page has booked; how long to wait for them, or -1 for not at
 * all; and the time until one leaves the page, which may be Infinity.
 */
export const LOAD_TIMERS = 'tabshot:load-timers';
