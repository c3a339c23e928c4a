import * as z from 'zod';
import { BROWSER_NAMES } from '../model/identity.ts';
import { MAX_NOTE_CHARS } from '../model/picks.ts';
import { tabId } from '../model/policy.ts';
import { targetSchema } from '../model/target.ts';

export const browserSchema = z.object({
  /** The same for as long as the profile keeps the extension. It starts with the name. */
  id: z.string().regex(/^[a-z]+-[0-9a-f]+$/),
  name: z.enum(BROWSER_NAMES),
  version: z.string(),
});
export type BrowserInfo = z.infer<typeof browserSchema>;

export const browserStateSchema = z.object({
  /** A pause that the extension holds for the host to take over: one set while no host ran, or by version 0.1.0. */
  paused: z.boolean(),
  /** Whether the extension has its access to all sites. */
  allSites: z.boolean(),
  /** When the user last focused this browser, in milliseconds since the epoch. */
  focusedAt: z.number(),
});
export type BrowserState = z.infer<typeof browserStateSchema>;

const release = z.object({ version: z.string(), protocol: z.int() });
export type Release = z.infer<typeof release>;

const greeting = z.object({
  extension: release,
  browser: browserSchema,
  /** Changes when the browser restarts, and with it the meaning of every tab id. */
  run: z.string(),
  state: browserStateSchema,
});
export type Greeting = z.infer<typeof greeting>;

/** What the extension asks of the host. `greet` comes first and keeps its shape in every release. */
export const hostCalls = {
  greet: { params: greeting, result: z.object({ host: release, private: z.boolean() }) },
  updateState: { params: browserStateSchema, result: z.void() },
  /** Inspects and pictures an element that the person has pointed at. Gives the id for `keepPick`. */
  draftPick: { params: z.object({ tab: tabId, ref: z.string() }), result: z.int() },
  /** From now on it waits for an agent. */
  keepPick: { params: z.object({ id: z.int(), note: z.string().max(MAX_NOTE_CHARS) }), result: z.void() },
  /** A capture that the person asked for in the popup or by shortcut. */
  saveCapture: {
    params: z.object({ tab: tabId, fullPage: z.boolean().optional(), target: targetSchema.optional() }),
    note: z.number(),
    result: z.object({ savedTo: z.string(), truncated: z.boolean(), warnings: z.array(z.string()) }),
  },
};
