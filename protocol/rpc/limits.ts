/** Browsers close a native port on a larger message, and Firefox's time grows with the square of the size. */
export const MAX_NATIVE_FRAME_BYTES = 1024 * 1024;
/** One message put together from pieces: room for a lossless grab of a large display. */
export const MAX_MESSAGE_CHARS = 128 * 1024 * 1024;
/** Calls that one connection may have under way. */
export const MAX_OPEN_CALLS = 128;
