import * as z from 'zod';
import { pointSchema } from '../../protocol/calls/act.ts';
import { parseKeystroke, pastes } from '../../protocol/model/keys.ts';
import { targetSchema } from '../../protocol/model/target.ts';
import { lookArgument, tabArgument, tabTool } from './tool.ts';

export const pageClick = tabTool({
  name: 'page_click',
  description:
    'Click a target, or a point of a viewport screenshot. Waits up to 5 s for the target, scrolls to it, and refuses a covered, disabled or ambiguous one. The answer names any page or tab it led to.',
  input: z
    .strictObject({
      tab: tabArgument,
      target: targetSchema.optional(),
      point: pointSchema.optional().describe('Viewport CSS pixels'),
      button: z.enum(['left', 'right']).default('left'),
      count: z.int().min(1).max(2).default(1),
      look: lookArgument,
    })
    .refine(({ target, point }) => !target !== !point, 'give either target or point'),
  readOnly: false,
  reach: 'page',
  recordsItself: true,
  isOneAction: true,
  run: ({ target, point = { x: 0, y: 0 }, button, count, look }, context) =>
    context.act({ kind: 'click', at: target ? { target } : { point }, button, count }, { look }),
});

function leavesClipboardAlone(key: string): boolean {
  const stroke = parseKeystroke(key);
  return !stroke || !pastes(stroke);
}

export const pagePress = tabTool({
  name: 'page_press',
  description:
    'Press one key on the focused element: Enter, Tab, Escape, Space, ArrowDown, a character, or a chord such as Control+a. For text use page_fill.',
  input: z.strictObject({
    tab: tabArgument,
    key: z
      .string()
      .max(60)
      .refine(parseKeystroke, 'expected one key, such as Enter, ArrowDown, a or Shift+Tab; for text use page_fill')
      .refine(leavesClipboardAlone, "an agent may not paste the user's clipboard; use page_fill"),
    look: lookArgument,
  }),
  readOnly: false,
  reach: 'page',
  recordsItself: true,
  isOneAction: true,
  run: ({ key, look }, context) => context.act({ kind: 'press', key }, { look }),
});

export const pageScroll = tabTool({
  name: 'page_scroll',
  description:
    'Scroll a target into view, or the page to a position in CSS pixels. Quick. Clicks, fills and full-page screenshots scroll by themselves.',
  input: z
    .strictObject({ tab: tabArgument, target: targetSchema.optional(), to: pointSchema.optional(), look: lookArgument })
    .refine(({ target, to }) => !target !== !to, 'give either target or to'),
  readOnly: false,
  destroysNothing: true,
  onlyScrolls: true,
  reach: 'page',
  run: ({ target, to = { x: 0, y: 0 }, look }, context) =>
    context.scroll(target ? { target } : { point: to }, { look }),
});
