import * as z from 'zod';
import { TARGET_WAIT_MS } from '../../protocol/calls/act.ts';
import { targetSchema } from '../../protocol/model/target.ts';
import { tabArgument, tabTool } from './tool.ts';

const MAX_PART = 1000;
const MAX_WAIT_MS = 120_000;

const ifAny = (warnings: string[]): { warnings?: string[] } => (warnings.length ? { warnings } : {});

export const pageSnapshot = tabTool({
  name: 'page_snapshot',
  description:
    "Read the page, or a target, as text: roles, names, states, links and refs to use as targets. Prefer `find`. An action's answer already has what changed. Past 32 kB it has `parts`.",
  input: z.strictObject({
    tab: tabArgument,
    target: targetSchema.optional(),
    find: z.string().trim().min(1).max(2000).optional().describe('Only lines with this text'),
    values: z.boolean().optional().describe('Show what fields hold'),
    part: z.int().min(1).max(MAX_PART).optional(),
  }),
  readOnly: true,
  reach: 'page',
  async run({ target, part, find, values }, context) {
    const { warnings, ...snapshot } = await context.snapshot({ target, part, find, values });
    return { answer: { ...snapshot, ...ifAny(warnings) } };
  },
});

export const pageCount = tabTool({
  name: 'page_count',
  description: 'Count the visible elements that match, without waiting. The cheapest way to check a page.',
  input: z.strictObject({ tab: tabArgument, target: targetSchema }),
  readOnly: true,
  reach: 'page',
  async run({ target }, { extension, scope, signal }) {
    const { count, warnings } = await extension.count({ ...scope, target }, { signal });
    return { answer: { count, ...ifAny(warnings) } };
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
    const warnings = await context.extension.waitFor(request, { signal: context.signal });
    return { answer: { state, ...ifAny(warnings) } };
  },
});
