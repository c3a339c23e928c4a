import * as z from 'zod';
import { pointSchema } from '../../protocol/calls/act.ts';
import { MODIFIER_NAMES, parseKeystroke, pastes } from '../../protocol/model/keys.ts';
import { targetSchema } from '../../protocol/model/target.ts';
import { lookArgument, tabArgument, tabTool } from './tool.ts';

const MAX_HOLD_MS = 10_000;
const MAX_REPEAT = 100;
const MAX_TYPED_CHARS = 500;
const KEYS_OF_TEXT: Record<string, string> = { '\n': 'Enter', '\t': 'Tab' };

export const pageClick = tabTool({
  name: 'page_click',
  description:
    'Click a target, or a point of a viewport screenshot. Waits up to 5 s for the target, scrolls to it, and refuses a covered, disabled or ambiguous one. The answer has what changed. For several actions use page_steps.',
  input: z
    .strictObject({
      tab: tabArgument,
      target: targetSchema.optional(),
      point: pointSchema.optional().describe('Viewport CSS pixels'),
      button: z.enum(['left', 'right']).default('left'),
      count: z.int().min(1).max(3).default(1),
      modifiers: z.array(z.enum(MODIFIER_NAMES)).optional(),
      holdMs: z.int().min(0).max(MAX_HOLD_MS).optional(),
      look: lookArgument,
    })
    .refine(({ target, point }) => !target !== !point, 'give either target or point')
    .refine(({ count, holdMs }) => count === 1 || !holdMs, 'holdMs is for a single click'),
  readOnly: false,
  reach: 'page',
  recordsItself: true,
  isOneAction: true,
  run: ({ target, point = { x: 0, y: 0 }, button, count, modifiers, holdMs, look }, context) =>
    context.act(
      {
        kind: 'click',
        at: target ? { target } : { point },
        button,
        count,
        holdMs,
        modifiers: modifiers && [...new Set(modifiers)],
      },
      { look },
    ),
});

function leavesClipboardAlone(key: string): boolean {
  const stroke = parseKeystroke(key);
  return !stroke || !pastes(stroke);
}

const keysOf = (text: string): string[] => [...text.replace(/\r\n?/g, '\n')].map((key) => KEYS_OF_TEXT[key] ?? key);

export const pagePress = tabTool({
  name: 'page_press',
  description:
    'Press a key on the focused element: Enter, Tab, Escape, Space, ArrowDown, a character, or a chord such as Control+a. Or type text key by key, as into a terminal or canvas. For a field use page_fill.',
  input: z
    .strictObject({
      tab: tabArgument,
      key: z
        .string()
        .max(60)
        .refine(parseKeystroke, 'expected one key, such as Enter, ArrowDown, a or Shift+Tab; for more give text')
        .refine(leavesClipboardAlone, "an agent may not paste the user's clipboard; use page_fill")
        .optional(),
      repeat: z.int().min(1).max(MAX_REPEAT).optional(),
      text: z
        .string()
        .min(1)
        .max(MAX_TYPED_CHARS)
        .refine((text) => !/[^\P{Cc}\t\r\n]/u.test(text), 'expected no control characters but line breaks and tabs')
        .optional(),
      look: lookArgument,
    })
    .refine(({ key, text }) => !key !== !text, 'give either key or text')
    .refine(({ text, repeat = 1 }) => !text || repeat === 1, 'repeat is for a key'),
  readOnly: false,
  reach: 'page',
  recordsItself: true,
  isOneAction: true,
  run: ({ key, repeat = 1, text = '', look }, context) =>
    context.act({ kind: 'press', keys: key ? Array<string>(repeat).fill(key) : keysOf(text) }, { look }),
});

export const pageScroll = tabTool({
  name: 'page_scroll',
  description:
    "Scroll a target into view, the page to a position in CSS pixels, or with both the target's pane. Clicks, fills and full-page screenshots scroll by themselves.",
  input: z
    .strictObject({ tab: tabArgument, target: targetSchema.optional(), to: pointSchema.optional(), look: lookArgument })
    .refine(({ target, to }) => target ?? to, 'give target, to or both'),
  readOnly: false,
  destroysNothing: true,
  onlyScrolls: true,
  reach: 'page',
  run: ({ target, to, look }, context) => context.scroll({ target, point: to }, { look }),
});
