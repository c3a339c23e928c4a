/** A capture covers at most this many viewports. */
export const MAX_TILES = 48;
export const MAX_SIDE = 16_384;
export const MAX_WEBP_SIDE = 16_383;
export const DEFAULT_LONG_SIDE = 1600;
export const DEFAULT_QUALITY = 80;

/** One image over either limit is refused by model APIs for the rest of a conversation. */
export const MAX_INLINE_SIDE = 2000;
export const MAX_INLINE_BYTES = 700_000;

/** Browsers close a native port on a larger message, and Firefox's time grows with the square of the size. */
export const MAX_NATIVE_FRAME_BYTES = 1024 * 1024;
/** One message put together from pieces: room for a lossless grab of a large display. */
export const MAX_MESSAGE_CHARS = 128 * 1024 * 1024;
/** What a client may send to the host in one message. */
export const MAX_REQUEST_BYTES = 1024 * 1024;
/** What the host may answer: V8's longest string. */
export const MAX_REPLY_BYTES = 2 ** 29 - 24;
/** Calls that one connection may have under way. */
export const MAX_OPEN_CALLS = 128;
/** Calls that may wait for one tab. */
export const MAX_TAB_QUEUE = 64;
