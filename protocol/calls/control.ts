// The user's control over agents. The host holds it; the extension shows it, and keeps tabs to it between calls.
import * as z from 'zod';
import { siteListSchema, siteRulesSchema, tabId } from '../model/policy.ts';

const sessionSchema = z.object({
  id: z.int(),
  /** Absent for a terminal command, which the popup does not list. */
  agent: z.string().optional(),
  /** The tabs that it has opened, read or acted in. Some may have closed. */
  tabs: z.array(tabId),
  /** With the state's `blockedHosts`, its site rules. */
  allowedHosts: siteRulesSchema.shape.allowedHosts,
});
export type WorkingSession = z.infer<typeof sessionSchema>;

/** An element that the user has pointed at, and that no agent has taken yet. */
const waitingPickSchema = z.object({
  id: z.int(),
  note: z.string(),
  tag: z.string(),
  text: z.string().optional(),
  host: z.string(),
});
export type WaitingPick = z.infer<typeof waitingPickSchema>;

export const controlStateSchema = z.object({
  paused: z.boolean(),
  /** Whether `siteAccess` is `ask`. */
  asks: z.boolean(),
  allowedHosts: z.array(z.string()),
  blockedHosts: siteListSchema,
  scriptHosts: z.array(z.string()),
  sessions: z.array(sessionSchema),
  picks: z.array(waitingPickSchema),
});
export type ControlState = z.infer<typeof controlStateSchema>;

export const NO_CONTROL: ControlState = {
  paused: false,
  asks: true,
  allowedHosts: [],
  blockedHosts: [],
  scriptHosts: [],
  sessions: [],
  picks: [],
};

export const questionSchema = z.object({
  agent: z.string(),
  host: z.string(),
  /** The domain above `host` that the user may answer for instead, if one owner has all of it. */
  parent: z.string().optional(),
  /** The question is about running scripts on the host, and not about using it. */
  scripts: z.boolean().optional(),
});
export type Question = z.infer<typeof questionSchema>;

/** "Always" and "never" are no answers here: they are saved with `addSite`, and the host then withdraws the question. */
export const siteAnswerSchema = z.enum(['session', 'session-for-parent', 'not-now']);
export type SiteAnswer = z.infer<typeof siteAnswerSchema>;

/** What the host asks of the extension. */
export const controlCalls = {
  /** Sent at each change, and ahead of any call that depends on it. */
  setControl: { params: controlStateSchema, result: z.void() },
  /** Asks the user about a site, after the questions that wait already. Cancelling the call withdraws the question. */
  askUser: { params: questionSchema, result: siteAnswerSchema },
};

const listedSiteSchema = z.object({ list: z.enum(['allowedHosts', 'blockedHosts', 'scriptHosts']), site: z.string() });
export type ListedSite = z.infer<typeof listedSiteSchema>;

/** What the popup and the question about a site ask of the host. */
export const userCalls = {
  setPaused: { params: z.boolean(), result: z.void() },
  endSession: { params: z.object({ session: z.int() }), result: z.void() },
  dropPick: { params: z.object({ id: z.int() }), result: z.void() },
  addSite: { params: listedSiteSchema, result: z.void() },
  removeSite: { params: listedSiteSchema, result: z.void() },
};
