import * as z from 'zod';
import { TARGET_WAIT_MS } from '../../protocol/calls/act.ts';
import { targetSchema } from '../../protocol/model/target.ts';
import { tabArgument, tabTool } from './tool.ts';

const MAX_WAIT_MS = 120_000;

export const pageSnapshot = tabTool({
  name: 'page_snapshot',
  description:
    "Read the page as text: roles, names, states and refs to use as targets, through frames, never a field's value. Use it before acting. Up to 10,000 tokens; a target limits it to that element.",
  input: z.strictObject({ tab: tabArgument, target: targetSchema.optional() }),
  readOnly: true,
  reach: 'page',
  inBlackout: 'refused',
  async run({ target }, { extension, scope, signal, pageWasRead }) {
    const { page, warnings: ofPage, ...snapshot } = await extension.snapshot({ ...scope, target }, { signal });
    const read = await pageWasRead(page);
    const warnings = [...ofPage, ...read.warnings];
    return { answer: { ...read, ...snapshot, warnings: warnings.length ? warnings : undefined } };
  },
});

export const pageCount = tabTool({
  name: 'page_count',
  description: 'Count the visible elements that match, without waiting. The cheapest way to check a page.',
  input: z.strictObject({ tab: tabArgument, target: targetSchema }),
  readOnly: true,
  reach: 'page',
  run: async ({ target }, { extension, scope, signal }) => ({
    answer: { count: await extension.count({ ...scope, target }, { signal }) },
  }),
  inBlackout: {
    run: async ({ target }, context) => ({ answer: { count: await context.count(target) } }),
  },
});

export const pageWait = tabTool({
  name: 'page_wait',
  description: 'Wait until a target is visible or hidden, also across page loads. Cheaper than repeated screenshots.',
  input: z.strictObject({
    tab: tabArgument,
    target: targetSchema,
    state: z.enum(['visible', 'hidden']).default('visible'),
    timeoutMs: z.int().min(0).max(MAX_WAIT_MS).default(TARGET_WAIT_MS),
  }),
  readOnly: true,
  reach: 'page',
  unqueued: true,
  async run({ target, state, timeoutMs: ms }, context) {
    const request = { ...context.scope, target, ms, visible: state === 'visible' };
    await context.extension.waitFor(request, { signal: context.signal });
    return { answer: { state } };
  },
  inBlackout: {
    async run({ target, state, timeoutMs }, context) {
      await context.waitFor(target, state === 'visible', timeoutMs);
      return { answer: { state } };
    },
  },
});
