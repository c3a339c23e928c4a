import * as z from 'zod';

/** `fetch` also stands for XMLHttpRequest and beacons. */
export const requestTypeSchema = z.enum([
  'document',
  'fetch',
  'script',
  'stylesheet',
  'image',
  'font',
  'media',
  'websocket',
  'other',
]);
export type RequestType = z.infer<typeof requestTypeSchema>;

export const requestSchema = z.object({
  id: z.int(),
  method: z.string(),
  url: z.string(),
  /** Absent while no response has come. */
  status: z.int().optional(),
  type: requestTypeSchema,
  /** Absent while it is under way, and for a new tab's page whose start went unheard. */
  ms: z.int().optional(),
  /** Why it broke off, in the browser's words. */
  error: z.string().optional(),
});
export type RequestSummary = z.infer<typeof requestSchema>;

/** An answer shows this much of a body. */
export const BODY_CHARS = 20_000;
/** More is kept, so that secrets are taken out before the text is cut. */
export const KEPT_BODY_CHARS = 30_000;

/** Why a body is not known, in words for the caller. */
const missingBody = z.object({ missing: z.string() });
const bodySchema = z.union([z.object({ text: z.string(), isCut: z.boolean() }), missingBody]);
export type Body = z.infer<typeof bodySchema>;

/** Names are in lower case. There are no cookies among them. */
const headersSchema = z.record(z.string(), z.string());
export type HeaderValues = z.infer<typeof headersSchema>;

export const requestContentSchema = z.object({
  requestHeaders: headersSchema.optional(),
  requestBody: bodySchema.optional(),
  responseHeaders: headersSchema.optional(),
  responseBody: bodySchema.optional(),
});
export type RequestContent = z.infer<typeof requestContentSchema>;

export const hasRequestFailed = ({ status = 0, error }: Pick<RequestSummary, 'status' | 'error'>): boolean =>
  status >= 400 || error !== undefined;

/** A script, a picture or the like that came as it should. A page has hundreds, and they are seldom the cause. */
export const isLoadedFile = (request: Pick<RequestSummary, 'type' | 'status' | 'error'>): boolean =>
  !['document', 'fetch', 'websocket'].includes(request.type) && !hasRequestFailed(request);
