import * as z from 'zod';
import { targetSchema } from '../../protocol/model/target.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { isMoney } from '../redact/money.ts';
import { browserTool, tabArgument, tabTool } from './tool.ts';

// The handlers load their work when they run, so that clients, which want only the schemas, start fast.

export const pageObserve = tabTool({
  name: 'page_observe',
  description:
    'The way to read a page after vault_fill: its kind, total, error text and controls with refs and purposes. Text is reduced to common form words; anything else, digits too, reads "…". Quick and small.',
  input: z.strictObject({ tab: tabArgument }),
  readOnly: true,
  reach: 'page',
  inBlackout: 'same',
  run: async (_input, context) => ({
    answer: await (await import('../host/blackout/observation.ts')).observe(context),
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
  async run() {
    const tokens = await (await import('../vault/store.ts')).listTokens();
    return { answer: { tokens: tokens.map(({ name, ...facts }) => ({ token: name, ...facts })) } };
  },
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
  async run({ token, target }, context) {
    return { answer: { warnings: await (await import('../host/blackout/fill.ts')).fillToken(token, target, context) } };
  },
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
    const { browser, session, config, tab } = context;
    const { refuseOwnBrowser, startBlackout } = await import('../host/blackout/start.ts');
    refuseOwnBrowser(context);
    if (!browser.isHeaded) {
      throw new TabshotError(
        'PRIVATE_SESSION_REQUIRED',
        'The user cannot see this browser. Use session_start {private: true, headed: true}.',
      );
    }
    const page = await browser.tabs.getTab({ tab });
    const blackout = await startBlackout(context);
    blackout.handoff = 'pending';
    void browser.secrets
      .handOff({ tab })
      .then(
        () => 'returned' as const,
        () => 'failed' as const,
      )
      .then((end) => Object.assign(blackout, { handoff: end }));
    const entry = {
      tool: 'session_handoff',
      tab,
      page,
      eventType: 'handoff',
      details: { actionType: 'handoff' },
    } as const;
    if (config.audit.enabled) await session.recorder?.add(entry, 'blackout', []);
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
  async run({ status, total }, context) {
    const { recordOutcome } = await import('../host/recorder/outcome.ts');
    return {
      answer: await recordOutcome({ status, total: total && isMoney(total) ? total.trim() : undefined }, context),
    };
  },
});
