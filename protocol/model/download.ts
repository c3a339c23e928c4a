import * as z from 'zod';

/** A download that a call has led to. */
export const downloadSchema = z.object({
  /** Without its folder. */
  filename: z.string(),
  /** Where the browser saves it, once it has begun. */
  path: z.string().optional(),
  /** Where it came from, as far as the browser has told. */
  urls: z.array(z.string()),
  /** `held`: the page asked for it, and the browser has not begun, as when it asks the user first. */
  state: z.enum(['begun', 'held', 'failed']),
  /** With `failed`: the browser's name for the cause. */
  error: z.string().optional(),
});
export type Download = z.infer<typeof downloadSchema>;
