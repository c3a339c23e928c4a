import * as z from 'zod';
import { scopeSchema } from '../model/policy.ts';
import { lookedSchema, lookRequestSchema } from './look.ts';

const rendering = z.object({
  viewport: z.object({ width: z.number(), height: z.number() }),
  scale: z.number(),
  colorScheme: z.enum(['light', 'dark']),
});
/** How a page says that it is rendered. */
export type Rendering = z.infer<typeof rendering>;

/** What the host asks of the extension to change how tabs are rendered. */
export const emulationCalls = {
  /** Applies the scope's emulation, or without one ends the tab's. A tab with no web page has no `rendering`. */
  emulate: {
    params: scopeSchema.extend({ look: lookRequestSchema.optional() }),
    result: z.object({ rendering: rendering.nullable(), look: lookedSchema.optional() }),
  },
  /** Never answers. When it is cancelled, or the host has gone, the owner's emulations end. */
  keepEmulations: { params: z.object({ owner: z.string() }), result: z.void() },
};
