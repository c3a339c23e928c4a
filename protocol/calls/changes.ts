// `changes` and `errors`: a call that changes a tab also reads what has come of that, before the tab's next call.
import * as z from 'zod';
import { consoleEntrySchema } from '../model/console.ts';
import { lineSchema } from '../model/outline.ts';
import { lookedSchema, lookRequestSchema } from './look.ts';

export const readRequestSchema = z.object({
  /** The documents that the session has read in this tab. */
  knownDocuments: z.array(z.string()),
  /** The time of the newest console entry that the session has been told of. */
  errorsAfter: z.number(),
});
export type ReadRequest = z.infer<typeof readRequestSchema>;

/** What a toast or a live region has said. */
export const announcementSchema = z.object({ words: z.string(), hasGone: z.boolean() });
export type Announcement = z.infer<typeof announcementSchema>;

const documentReading = z.object({
  documentId: z.string(),
  lines: z.array(lineSchema),
  /** False for a large document. The lines are then of its start if it is new, and else of the elements that have changed. */
  isWhole: z.boolean(),
  /** Of a large document: its markup has changed, whether or not the lines tell how. */
  hasMutated: z.boolean().optional(),
  announcements: z.array(announcementSchema),
});
export type DocumentReading = z.infer<typeof documentReading>;

/** A result has none when its page may not be read, has closed or shows a dialog. */
export const pageReadingSchema = z.object({
  page: z.object({ url: z.string(), title: z.string() }),
  /** The top document, and then the frames that are in view. Absent if the page did not answer in time. */
  documents: z.array(documentReading).optional(),
  isUnfinished: z.boolean(),
  errors: z.array(consoleEntrySchema),
  /** Absent if the console did not answer in time. */
  errorsAfter: z.number().optional(),
});
export type PageReading = z.infer<typeof pageReadingSchema>;

/** What a call that changes a tab is to do in the end, and what it gets for that. */
export const followUpShape = { look: lookRequestSchema.optional(), read: readRequestSchema.optional() };
export const followedUpShape = { look: lookedSchema.optional(), reading: pageReadingSchema.optional() };
export type FollowUp = z.infer<z.ZodObject<typeof followUpShape>>;
export type FollowedUp = z.infer<z.ZodObject<typeof followedUpShape>>;
