// What the host asks of the extension to find out why a page is as it is.
import * as z from 'zod';
import { inspectionSchema } from '../model/inspection.ts';
import { scopeSchema } from '../model/policy.ts';
import { requestContentSchema, requestSchema } from '../model/request.ts';
import { pageSchema, targetOrPointSchema } from './act.ts';

const readRequests = z.object({
  /** Oldest first. One to a site that the caller may not use has no content. */
  requests: z.array(requestSchema.extend({ content: requestContentSchema.optional() })),
  /** Whether there were older ones than these. */
  truncated: z.boolean(),
  /** Whether some were made by a site that the caller may not use. */
  hasWithheld: z.boolean(),
  page: pageSchema,
});
export type ReadRequests = z.infer<typeof readRequests>;

/** No text in their results has what a sensitive field holds. */
export const causeCalls = {
  readRequests: { params: scopeSchema.extend({ id: z.int().optional() }), result: readRequests },
  inspect: {
    params: scopeSchema.extend({ at: targetOrPointSchema, properties: z.array(z.string()).optional() }),
    result: z.object({ inspection: inspectionSchema, page: pageSchema, warnings: z.array(z.string()) }),
  },
};
