import * as z from 'zod';

/** What the popup asks of the host about a capture that the person has just made. */
export const savedPictureCalls = {
  /** Gives the image in base64: as a small JPEG, as the JPEG that was saved, or as the PNG that a clipboard takes. */
  savedPicture: {
    params: z.object({ path: z.string(), as: z.enum(['preview', 'file', 'png']) }),
    result: z.string(),
  },
};
