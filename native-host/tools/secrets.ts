import * as z from 'zod';
import { targetSchema } from '../../protocol/model/target.ts';
import { browserTool, tabArgument, tabTool } from './tool.ts';

export const pageObserve = tabTool({
  name: 'page_observe',
  description:
    'The way to read a page after vault_fill: its kind, total, error text and controls with refs and purposes. Text is reduced to common form words; anything else, digits too, reads "…". Quick and small.',
  input: z.strictObject({ tab: tabArgument }),
  readOnly: true,
  reach: 'page',
  inBlackout: 'same',
  run: async (_input, context) => ({
    answer: await context.observe(),
  }),
});

export const vaultList = browserTool({
  name: 'vault_list',
  description:
    "List the user's secrets that vault_fill can type, with each one's kind and origins. Never their values.",
  input: z.strictObject({}),
  readOnly: true,
  reach: 'browser',
  inBlackout: 'same',
  run: async (_input, context) => ({ answer: { tokens: await context.listTokens() } }),
});

export const vaultFill = tabTool({
  name: 'vault_fill',
  description:
    "Type a secret into a field of its kind, in a private session. From then on screenshots are black and you work by page_observe, so look first and sign in or pay last. A card's number comes before its code. Each action then answers with an observation.",
  input: z.strictObject({
    tab: tabArgument,
    token: z.string().max(200).describe('From vault_list'),
    target: targetSchema,
  }),
  readOnly: false,
  reach: 'page',
  startsBlackout: true,
  inBlackout: 'same',
  run: async ({ token, target }, context) => ({ answer: { warnings: await context.fillToken(token, target) } }),
});

export const sessionHandoff = tabTool({
  name: 'session_handoff',
  description:
    'Ask the user to take over a headed private session, for a challenge say. It starts the blackout and answers at once; wait until page_observe says handoff: "returned".',
  input: z.strictObject({ tab: tabArgument }),
  readOnly: false,
  reach: 'tab',
  startsBlackout: true,
  inBlackout: 'same',
  async run(_input, context) {
    await context.handOff();
    return { answer: { pending: true } };
  },
});

export const sessionOutcome = browserTool({
  name: 'session_outcome',
  description:
    'Record for the user how a purchase or task ended. A receipt picture is kept with it, unless a secret was filled.',
  input: z.strictObject({
    status: z.enum(['confirmed', 'failed']),
    total: z.string().max(200).optional().describe('With its currency, such as €47.40'),
  }),
  readOnly: false,
  reach: 'browser',
  inBlackout: 'same',
  duringHandoff: true,
  run: async (outcome, context) => ({ answer: await context.recordOutcome(outcome) }),
});
