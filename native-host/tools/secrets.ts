import * as z from 'zod';
import { targetSchema } from '../../protocol/model/target.ts';
import { browserTool, lookArgument, tabArgument, tabTool } from './tool.ts';

export const pageObserve = tabTool({
  name: 'page_observe',
  description:
    'Read a page after vault_fill: its kind, total, errorText, formGone, and controls with refs, purposes, prices and their labelBefore the fill. Text is reduced to form words; the rest reads "…". While `pending` or `loading`, call it again: do not click again.',
  input: z.strictObject({ tab: tabArgument }),
  readOnly: true,
  reach: 'page',
  run: async (_input, context) => ({
    answer: await context.observe(),
  }),
});

export const vaultList = browserTool({
  name: 'vault_list',
  description:
    "List the user's secrets that vault_fill can type, never their values. Start a private session first. To see behind a password with staySignedIn, call session_start {private: true, signedIn: token}. If it is not yet signedIn, sign in with it before that.",
  input: z.strictObject({}),
  readOnly: true,
  reach: 'browser',
  run: async (_input, context) => ({ answer: { tokens: await context.listTokens() } }),
});

export const vaultFill = tabTool({
  name: 'vault_fill',
  description:
    'Type a secret into a field or select of its kind (page_observe gives purposes), in a private session. Screenshots are black from then on, so first read the page and choose options; on later pages only prices and form words tell them apart. Card: number, expiry (also into month and year), check `total` (it may be withheld after the code), code last. Each action then answers with an observation.',
  input: z.strictObject({
    tab: tabArgument,
    token: z.string().max(200).describe('From vault_list'),
    target: targetSchema,
    look: lookArgument,
  }),
  readOnly: false,
  reach: 'page',
  run: ({ token, target, look }, context) => context.fillToken(token, target, { look }),
});

export const sessionHandoff = tabTool({
  name: 'session_handoff',
  description:
    'Ask the user to take over a headed private session, for a challenge say. It starts the blackout and answers at once; wait until page_observe says handoff: "returned".',
  input: z.strictObject({ tab: tabArgument }),
  readOnly: false,
  destroysNothing: true,
  reach: 'tab',
  run: (_input, context) => context.handOff(),
});

export const sessionOutcome = browserTool({
  name: 'session_outcome',
  description:
    'Record for the user how a purchase or task ended. `receipt` says whether a picture was kept with it: none is after a secret was filled.',
  input: z.strictObject({
    status: z.enum(['confirmed', 'failed']),
    total: z.string().max(200).optional().describe('With its currency, such as €47.40'),
  }),
  readOnly: false,
  destroysNothing: true,
  reach: 'browser',
  run: async (outcome, context) => ({ answer: await context.recordOutcome(outcome) }),
});
