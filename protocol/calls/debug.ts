import * as z from 'zod';

/** The extension answers this for the host, and the host for a client. */
export const debugCalls = {
  /** Sends each line of the debug log as a note, until it is cancelled. */
  followDebugLog: { params: z.object({}), note: z.string(), result: z.void() },
};
