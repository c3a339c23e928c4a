import * as z from 'zod';
import { consoleLevelSchema } from '../../protocol/model/console.ts';
import { lookArgument, tabArgument, tabTool } from './tool.ts';

export const pageDialog = tabTool({
  name: 'page_dialog',
  description: 'Answer the open alert, confirm, prompt or "Leave site?" dialog.',
  input: z
    .strictObject({
      tab: tabArgument,
      accept: z.boolean().optional().describe('true for OK or Leave, false for Cancel'),
      text: z.string().max(10_000).optional().describe('For a prompt'),
      look: lookArgument,
    })
    .refine(({ accept, text }) => accept !== false || !text, 'a prompt that is cancelled takes no text'),
  readOnly: false,
  reach: 'tab',
  recordsItself: true,
  run: ({ accept, text, look }, context) => context.answerDialog({ accept, text }, { look }),
});

export const pageConsole = tabTool({
  name: 'page_console',
  description:
    "Read the page's console messages, uncaught errors and failed requests, newest last. Use it when a page is blank or broken.",
  input: z.strictObject({
    tab: tabArgument,
    level: consoleLevelSchema.default('info').describe('The least severe to list'),
  }),
  readOnly: true,
  reach: 'page',
  run: async ({ level }, context) => ({ answer: await context.readConsole(level) }),
});
