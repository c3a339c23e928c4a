import * as z from 'zod';
import { ownedEmulationSchema } from './emulation.ts';

/** It gives the very list that it was given, so that what was derived from a long one is found again. */
export const siteListSchema = z.custom<string[]>(
  (list) => Array.isArray(list) && list.every((site) => typeof site === 'string'),
);

export const siteRulesSchema = z.object({
  blockedHosts: siteListSchema,
  /** The sites that the user has allowed. Absent when none needs allowing. */
  allowedHosts: z.array(z.string()).optional(),
});
export type SiteRules = z.infer<typeof siteRulesSchema>;

/** What the extension must enforce during a call, since a page can move while the call is under way. */
export const policySchema = siteRulesSchema.extend({
  /** Whose call it is. With `drives`, `blockedHosts` goes on binding the tab's requests after the call. */
  session: z.object({ id: z.int(), drives: z.boolean(), keepsRequests: z.boolean().optional() }).optional(),
  /** Whether password, card and one-time-code fields are hidden in pictures. Only a person's own captures show them. */
  hideSensitive: z.boolean(),
  /** A private browser has no user at it who could answer a dialog. */
  isPrivate: z.boolean().optional(),
  /** A secret was filled, so no frame is taken, no value is read, and nothing that a call does may depend on the page's text. */
  blackout: z.boolean().optional(),
  /** The person at the browser asked for this capture, in the popup or by shortcut. */
  byPerson: z.boolean().optional(),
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
