// How the hooks, which run among the page's own scripts, and the content script talk: by events on the document.

/** For this long after a load or an action, a page that looks still may have its answer yet to give. */
export const RECENT_MS = 5000;
/** A timer, or a chain of them, whose delays add up to this is no answer to anything. It is a loop, or times a toast. */
export const ANSWER_MS = 1500;
/** What a timer is given when its delay is unknown. Debounced searches and loaders that poll stay under this. */
export const PROMPT_MS = 350;

/** One of the page's timers that has yet to run. Times are those of `performance.now()`. */
export interface Timer {
  due: number;
  /** When the first timer was set of the chain that has led to this one. Missing if that is too long. */
  chainBegan?: number;
  /** The period of an interval. */
  every?: number;
  /** Whether it is going to send the visitor on to another page. */
  leaves?: boolean;
  /** The same for all timers with this code and delay. Missing for one that an event's handler has set. */
  kind?: string;
  /** Whether one of its kind had only just run when it was set. */
  repeats?: boolean;
}

/** The page has made a request, or has sent a message to a socket or a worker. */
export interface Sending extends Pick<Timer, 'chainBegan'> {
  at: number;
  isRequest: boolean;
  /** The address, if the request is a beacon. */
  beacon?: string;
}

export interface TimerList {
  /** How many timers the hooks have seen being set. */
  seen: number;
  timers: Timer[];
  /** The latest few. */
  sendings: Sending[];
}

/** To the timer hooks, which answer at once with `TIMER_LIST`. */
export const ASK_TIMERS = 'tabshot:ask-timers';
/** The same to those that came before the page's scripts, which then go. */
export const ASK_LOAD_TIMERS = 'tabshot:ask-load-timers';
/** Its `detail` is a `TimerList` as JSON. */
export const TIMER_LIST = 'tabshot:timer-list';
/** From the hooks: a script has asked for a smooth scroll. */
export const SCROLL_ASKED = 'tabshot:scroll-asked';
/** To the hooks: put the browser's functions back. */
export const UNHOOK = 'tabshot:unhook';

/** To entrypoints/hidden-page-hooks.ts: give the page an animation frame. */
export const RUN_FRAMES = 'tabshot:run-frames';
/** To the same: put the browser's functions back. */
export const UNHOOK_HIDDEN_PAGE = 'tabshot:unhook-hidden-page';
