import * as z from 'zod';

/** One line of a snapshot. */
export const lineSchema = z.object({
  depth: z.int().min(0),
  text: z.string(),
  /** A link's address, not yet redacted. It may be relative to the tab's. */
  url: z.string().optional(),
  /** The ref of a frame, whose own lines belong below this one. */
  frame: z.string().optional(),
  /** The document that the line is of, if that is not the top one. */
  documentId: z.string().optional(),
  /** The line says that a list has more rows than it renders. */
  isScrollNote: z.boolean().optional(),
  /** No line of the page, but the mark that reading stopped here. */
  isCut: z.boolean().optional(),
});
export type Line = z.infer<typeof lineSchema>;

export const outlineOrderSchema = z.object({
  /** How much is read whatever that takes. Only so much of the result has refs. */
  chars: z.int(),
  /** How much more is read, and for how long at most. */
  aheadChars: z.int().optional(),
  aheadMs: z.int().optional(),
  /** Reading stops here, whatever the characters. */
  maxLines: z.int().optional(),
  /** Keeps only the lines with this text, and what they stand in. */
  find: z.string().optional(),
  values: z.boolean().optional(),
});
export type OutlineOrder = z.infer<typeof outlineOrderSchema>;
