// What a page does besides showing itself: its dialogs and its console.
import * as z from 'zod';
import { consoleEntrySchema, consoleLevelSchema } from '../model/console.ts';
import { scopeSchema } from '../model/policy.ts';
import { actCalls, pageSchema, recordedSessionSchema } from './act.ts';
import { followUpShape } from './changes.ts';

const dialogAnswer = scopeSchema.extend({
  /** The id of the dialog that is meant. */
  dialog: z.int(),
  accept: z.boolean(),
  text: z.string().optional(),
  /** The record that gets the after frame. */
  record: z.object({ session: recordedSessionSchema, id: z.int() }).optional(),
  ...followUpShape,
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
      /** The time of the newest entry. */
      newestAt: z.number().optional(),
      page: pageSchema,
      warnings: z.array(z.string()),
    }),
  },
};
