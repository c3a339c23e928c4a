// What a page does besides showing itself: its dialogs and its console.
import * as z from 'zod';
import { scopeSchema } from '../model/policy.ts';
import { actCalls, pageSchema, recordedSessionSchema } from './act.ts';
import { lookRequestSchema } from './look.ts';

/** Most severe first. */
export const CONSOLE_LEVELS = ['error', 'warning', 'info', 'debug'] as const;
export const consoleLevelSchema = z.enum(CONSOLE_LEVELS);
export type ConsoleLevel = z.infer<typeof consoleLevelSchema>;

const consoleEntrySchema = z.object({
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

const dialogAnswer = scopeSchema.extend({
  /** The id of the dialog that is meant. */
  dialog: z.int(),
  accept: z.boolean(),
  text: z.string().optional(),
  /** The record that gets the after frame. */
  record: z.object({ session: recordedSessionSchema, id: z.int() }).optional(),
  look: lookRequestSchema.optional(),
});
export type DialogAnswer = z.infer<typeof dialogAnswer>;

/** Answers a dialog, and waits for what follows as after an action. */
export const dialogCalls = { answerDialog: { params: dialogAnswer, result: actCalls.act.result } };

export const consoleCalls = {
  /** The newest entries of `level` or worse, oldest first. No text has what a sensitive field holds. */
  readConsole: {
    params: scopeSchema.extend({ level: consoleLevelSchema }),
    result: z.object({
      entries: z.array(consoleEntrySchema),
      /** Whether there were older entries than these. */
      truncated: z.boolean(),
      page: pageSchema,
      warnings: z.array(z.string()),
    }),
  },
};
