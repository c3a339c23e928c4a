import * as z from 'zod';
import { emulationSchema } from '../../protocol/model/emulation.ts';
import { tabArgument, tabTool } from './tool.ts';

const { viewport, scale, mobile, colorScheme } = emulationSchema.shape;

export const pageEmulate = tabTool({
  name: 'page_emulate',
  description:
    "Render one tab at another size or in dark mode, until reset or the session's end. Calls add up. Works in Chrome and in private browsers.",
  input: z
    .strictObject({
      tab: tabArgument,
      viewport: viewport.describe('In CSS pixels'),
      scale: scale.describe('Device pixels per CSS pixel'),
      mobile: mobile.describe("A phone's layout and touch; Chrome only"),
      colorScheme,
      reset: z.boolean().default(false).describe('Undo earlier calls'),
    })
    .refine(
      (input) => input.reset || (input.viewport ?? input.scale ?? input.mobile ?? input.colorScheme) !== undefined,
      'give viewport, scale, mobile, colorScheme or reset',
    ),
  readOnly: false,
  destroysNothing: true,
  reach: 'page',
  run: async ({ tab: _tab, reset, ...change }, context) => ({ answer: await context.emulate(change, reset) }),
});
