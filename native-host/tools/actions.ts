import * as z from 'zod';
import { type Action, pointSchema } from '../../protocol/calls/act.ts';
import { parseKeystroke, pastes } from '../../protocol/model/keys.ts';
import { targetSchema } from '../../protocol/model/target.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import type { ActionAnswer, TabContext, ToolResult } from './context.ts';
import { lookArgument, tabArgument, tabTool } from './tool.ts';

const needsTarget = (): TabshotError => new TabshotError('SELECTOR_REFUSED', 'A point is not allowed. Give a target.');

const KEYS_IN_BLACKOUT = ['Enter', 'Tab', 'Escape'];

/** Titles, URLs and warnings can all quote the page, so only the bare facts stay. */
export function bareFacts({ navigated, opened, closed, dialog, download }: ActionAnswer): ToolResult {
  // The host has reduced the dialog's message, and left out the file's name.
  return {
    answer: { navigated: navigated && true, opened: opened?.map(({ tab }) => ({ tab })), closed, dialog, download },
  };
}

export const actInBlackout = async (action: Action, context: TabContext): Promise<ToolResult> =>
  bareFacts(await context.act(action));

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
  run: async ({ target, point = { x: 0, y: 0 }, button, count }, context) => ({
    answer: await context.act({ kind: 'click', at: target ? { target } : { point }, button, count }),
  }),
  inBlackout: {
    async run({ target, button, count }, context) {
      if (!target) throw needsTarget();
      if (button !== 'left' || count !== 1) throw new TabshotError('READ_REFUSED', 'Only a left click is allowed.');
      return actInBlackout(
        { kind: 'click', at: { target: await context.resolveTarget(target) }, button, count },
        context,
      );
    },
  },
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
  run: async ({ key }, context) => ({ answer: await context.act({ kind: 'press', key }) }),
  inBlackout: {
    async run({ key }, context) {
      const stroke = parseKeystroke(key);
      const plain = stroke && !stroke.ctrlKey && !stroke.altKey && !stroke.metaKey && !stroke.shiftKey;
      if (!plain || !KEYS_IN_BLACKOUT.includes(stroke.key))
        throw new TabshotError('READ_REFUSED', 'This key is not allowed.');
      return actInBlackout({ kind: 'press', key }, context);
    },
  },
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
  async run({ target, to = { x: 0, y: 0 } }, context) {
    return { answer: { position: await context.scroll(target ? { target } : { point: to }) } };
  },
  inBlackout: {
    // The position is not told: it depends on how much room a page gives to a value.
    async run({ target: given }, context) {
      if (!given) throw needsTarget();
      const target = await context.resolveTarget(given);
      await context.scroll({ target });
      return { answer: {} };
    },
  },
});
