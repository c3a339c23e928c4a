import * as z from 'zod';

/** Most severe first. */
export const CONSOLE_LEVELS = ['error', 'warning', 'info', 'debug'] as const;
export const consoleLevelSchema = z.enum(CONSOLE_LEVELS);
export type ConsoleLevel = z.infer<typeof consoleLevelSchema>;

export const consoleEntrySchema = z.object({
  /** In UTC, as ISO 8601 writes it. Of an entry that came several times in a row, the last. */
  time: z.string(),
  level: consoleLevelSchema,
  /** A call of `console`, an uncaught error or rejection, a failed request, or a message of the browser's own. */
  source: z.enum(['console', 'exception', 'request', 'browser']),
  text: z.string(),
  /** The script that it came from, or the address that was requested. */
  url: z.string().optional(),
  line: z.int().optional(),
  /** How often it came in a row, when that is more than once. */
  count: z.int().optional(),
});
export type ConsoleEntry = z.infer<typeof consoleEntrySchema>;
