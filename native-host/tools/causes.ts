import * as z from 'zod';
import { pointSchema } from '../../protocol/calls/act.ts';
import { targetSchema } from '../../protocol/model/target.ts';
import { browserTool, lookArgument, tabArgument, tabTool } from './tool.ts';

/** `backgroundColor` is taken for `background-color`. */
const propertyName = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .transform((name) => (name.startsWith('--') ? name : name.replace(/(?<=[a-z])[A-Z]/g, '-$&').toLowerCase()));

export const pageInspect = tabTool({
  name: 'page_inspect',
  description:
    'Why an element looks as it does, or is hidden, cut off or covered: its box, the CSS rules that win with file and line, and its component.',
  input: z
    .strictObject({
      tab: tabArgument,
      target: targetSchema.optional(),
      point: pointSchema.optional(),
      properties: z.array(propertyName).min(1).max(50).optional().describe('Only these, with the rules that lose'),
    })
    .refine(({ target, point }) => !target !== !point, 'give either target or point'),
  readOnly: true,
  reach: 'page',
  run: async ({ target, point = { x: 0, y: 0 }, properties }, context) => ({
    answer: await context.inspect(target ? { target } : { point }, properties),
  }),
});

export const pageRequests = tabTool({
  name: 'page_requests',
  description: "List the tab's requests, the latest with their bodies' starts. With `id`: headers and bodies.",
  input: z.strictObject({
    tab: tabArgument,
    match: z.string().trim().min(1).max(2000).optional().describe('A part of the URL'),
    id: z.int().min(1).optional(),
  }),
  readOnly: true,
  reach: 'page',
  run: async ({ match, id }, context) => ({ answer: await context.readRequests({ match, id }) }),
});

export const pageEvaluate = tabTool({
  name: 'page_evaluate',
  description:
    'Run JavaScript in the page, as to read localStorage. Gives its last expression, awaited. It asks the user, so prefer other tools.',
  input: z.strictObject({ tab: tabArgument, script: z.string().trim().min(1).max(20_000), look: lookArgument }),
  readOnly: false,
  reach: 'page',
  recordsItself: true,
  run: ({ script, look }, context) => context.evaluate(script, { look }),
});

export const pagePicked = browserTool({
  name: 'page_picked',
  description:
    'Take the elements that the user has pointed at, with their notes, styles and a picture. For "fix these".',
  input: z.strictObject({}),
  readOnly: true,
  reach: 'browser',
  run: (_input, context) => context.takePicks(),
});
