/** How the page script talks to the clock, which runs in the page's own world. No data crosses. */
export const CLOCK = {
  /** What the page schedules from now until the next poll is its answer to a scroll. */
  listen: 'tabshot:listen',
  /** Runs what is overdue. The clock cancels the event while such answers are still to come. */
  poll: 'tabshot:poll',
  /** Something in view has changed, so the wait was worth it. */
  changed: 'tabshot:changed',
  forget: 'tabshot:forget',
  stop: 'tabshot:stop',
} as const;

/** On a busy machine the extension hears of a request some frames after the page has made it, and within this. */
export const REQUEST_EVENT_LAG_MS = 200;
