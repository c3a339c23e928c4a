import * as z from 'zod';

// Blank text is a part of every element's, so it would match anything.
const phrase = z
  .string()
  .min(1)
  .max(2000)
  .refine((text) => text === '' || /[^\s\p{Cf}]/u.test(text), 'expected more than white space');

export const targetSchema = z
  .strictObject({
    ref: phrase.optional(),
    selector: phrase.optional(),
    text: phrase.optional(),
    role: phrase.optional(),
    nth: z.int().min(0).optional(),
  })
  .refine(
    ({ ref, selector, text, role }) => (ref ?? selector ?? text ?? role) !== undefined,
    'give ref, selector, text or role',
  );

/** Names an element in any frame or open shadow root. What is given must all hold; `nth` counts from 0. */
export type Target = z.infer<typeof targetSchema>;
