import * as z from 'zod';
import { ownedEmulationSchema } from './emulation.ts';

/** What the extension must enforce during a call, since a page can move while the call is under way. */
export const policySchema = z.object({
  blockedHosts: z.array(z.string()),
  /** Whether password, card and one-time-code fields are hidden in pictures. Only a person's own captures show them. */
  hideSensitive: z.boolean(),
  /** Whether Chrome uses its debugger for the tab in front too. */
  preferDebugger: z.boolean(),
});
export type Policy = z.infer<typeof policySchema>;

export const tabId = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);

/** Every call about a tab starts with these. */
export const scopeSchema = z.object({
  tab: tabId,
  policy: policySchema,
  /** What the session has asked for this tab. It is put back first if something has ended it, such as a pause. */
  emulation: ownedEmulationSchema.optional(),
});
export type Scope = z.infer<typeof scopeSchema>;
