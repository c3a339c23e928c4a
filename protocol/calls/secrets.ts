import * as z from 'zod';
import { CONTROL_ROLES } from '../model/control-roles.ts';
import { scopeSchema, tabId } from '../model/policy.ts';
import { targetSchema } from '../model/target.ts';
import { TOKEN_KINDS } from '../model/token-kinds.ts';
import { controlSchema } from './act.ts';

const allowance = z.object({
  kind: z.enum(TOKEN_KINDS),
  origins: z.array(z.string()),
  frameOrigins: z.array(z.string()),
  /** The starts of the paths that may have it. Without them, any path may. */
  pages: z.array(z.string()).optional(),
});
/** Where a token may go. */
export type Allowance = z.infer<typeof allowance>;

const seenOption = z.object({ ref: z.string(), label: z.string() });
export type SeenOption = z.infer<typeof seenOption>;

const seenSelect = z.object({
  ref: z.string(),
  origin: z.string(),
  purpose: z.string().optional(),
  options: z.array(seenOption),
});
export type SeenSelect = z.infer<typeof seenSelect>;

/**
 * What may tell of an error. A `message` is styled as one, an `announcement` has the role of an alert, and an `alert`
 * is both. A `section` has headings or buttons, and `red` text has only its colour.
 */
const errorBox = z.object({ kind: z.enum(['alert', 'announcement', 'message', 'section', 'red']), text: z.string() });
export type ErrorBox = z.infer<typeof errorBox>;

/** What an action is for: to go to another page, to send a form, or anything else. */
const intent = z.enum(['browse', 'submit', 'other']);
export type Intent = z.infer<typeof intent>;

const seenControl = z.object({
  ref: z.string(),
  role: z.enum(CONTROL_ROLES),
  /** For an option, that of its list. */
  purpose: z.string().optional(),
  label: z.string(),
  options: z.array(seenOption).optional(),
  empty: z.boolean().optional(),
  checked: z.boolean().optional(),
  invalid: z.boolean(),
  disabled: z.boolean(),
});
export type SeenControl = z.infer<typeof seenControl>;

const seenDocument = z.object({
  origin: z.string(),
  /** Tells this document from the next. */
  loadedAt: z.number(),
  parsed: z.boolean(),
  controls: z.array(seenControl),
  headings: z.array(z.string()),
  errors: z.array(errorBox),
  /** All the text of a page that has next to no markup. */
  bareText: z.string(),
  notices: z.array(z.string()),
  /** The text of each row that has a currency or decimals in it. */
  rows: z.array(z.string()),
  captcha: z.boolean(),
  /** It came with an HTTP status of 400 or more. */
  isErrorPage: z.boolean(),
  /** Known by where they lead. */
  hasSignIn: z.boolean(),
  hasSignOut: z.boolean(),
  hasPostForm: z.boolean(),
});
/** One document's own text, unfiltered. It must not leave the host as it is. */
export type SeenDocument = z.infer<typeof seenDocument>;

const observed = z.object({
  loading: z.boolean(),
  /** Whether requests that actions started are under way, and whether the last action started any. */
  pending: z.boolean(),
  requested: z.boolean(),
  documents: z.array(seenDocument),
});
export type Observed = z.infer<typeof observed>;

const wording = z.object({ ref: z.string(), text: z.string(), isControl: z.boolean() });
export type Wording = z.infer<typeof wording>;

/** A target without its text. It matches nothing in the documents of `closedOrigins`. */
const search = z.object({ among: z.object(targetSchema.shape), closedOrigins: z.array(z.string()) });
export type Search = z.infer<typeof search>;

/** The value was sent in each case. The field then held it or did not, or the page did not answer, or went away. */
const writeOutcome = z.enum(['written', 'rejected', 'unresponsive', 'gone']);
export type WriteOutcome = z.infer<typeof writeOutcome>;

/** What the host asks of the extension to fill secrets and to work on afterwards. */
export const secretCalls = {
  /** Finds the field and checks it. No secret is sent. `pageNames` are the ids and classes in the tab's documents. */
  checkField: {
    params: scopeSchema.extend({ target: targetSchema, allowance }),
    result: z.object({ control: controlSchema, origin: z.string(), pageNames: z.array(z.string()) }),
  },
  /** Checks the same field again, and writes. The note comes before a failure by which the page got nothing. */
  writeSecret: {
    params: scopeSchema.extend({ ref: z.string(), allowance, value: z.string() }),
    note: z.literal('unsent'),
    result: writeOutcome,
  },
  /** Whether a click or a key, or else this typing, could make a form pass a filled secret on to an unlisted origin. */
  wouldForward: {
    params: scopeSchema.extend({ typing: z.object({ ref: z.string(), text: z.string() }).optional() }),
    result: z.boolean(),
  },
  observe: { params: scopeSchema, result: observed },
  /** For a click on the target, or without one for Enter. */
  intentOf: { params: scopeSchema.extend({ target: targetSchema.optional() }), result: intent },
  /** What a target's text is to be matched against, among the elements that the rest of it allows. */
  wordings: { params: scopeSchema.extend(search.shape), result: z.array(wording) },
  matchingRefs: { params: scopeSchema.extend(search.shape), result: z.array(z.string()) },
  /** The options of the select that a fill of `ref` would go to, if it is one. */
  optionsOf: {
    params: scopeSchema.extend({ target: targetSchema }),
    result: z.object({ ref: z.string(), select: seenSelect.optional() }),
  },
  /** From the browser's own record of the tab. Zero when it has none. */
  viewportOf: { params: z.object({ tab: tabId }), result: z.object({ width: z.number(), height: z.number() }) },
  /** Brings the tab to the front, and counts its requests as the action's from now until just after the next `observe`. */
  prepareForAction: { params: z.object({ tab: tabId }), result: z.void() },
  /** Answers when the tab has closed or left the origins. */
  untilLeft: { params: z.object({ tab: tabId, origins: z.array(z.string()) }), result: z.void() },
  /** Asks the user to take over, and answers when they have handed the page back. */
  handOff: { params: z.object({ tab: tabId }), result: z.void() },
};
