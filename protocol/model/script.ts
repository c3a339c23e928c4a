// The limits of page_evaluate.

/** Below the ten seconds after which Firefox offers the user to stop a page. */
export const SCRIPT_MS = 8000;
/** A script that has not given up by itself this much later is stuck in code that is not its own. */
export const SCRIPT_GRACE_MS = 3000;
/** An answer shows this much of a value's JSON. */
export const VALUE_CHARS = 20_000;
/** A value with more JSON than this does not leave the page. */
export const MAX_VALUE_CHARS = 1_000_000;
