import * as z from 'zod';
import { type Action, type PageName, pointSchema } from '../../protocol/calls/act.ts';
import { parseKeystroke } from '../../protocol/model/keys.ts';
import { targetSchema } from '../../protocol/model/target.ts';
import { refusal } from '../host/blackout/fixed-errors.ts';
import { darkTargets } from '../host/blackout/lazy.ts';
import { isBlocked } from '../host/blocked.ts';
import { publicPage } from '../redact/public-tab.ts';
import { type Outcome, scopeOf, type TabContext, tabArgument, tabTool } from './tool.ts';

export interface ActionAnswer {
  /** The page that the action led to. */
  navigated?: PageName;
  /** Tabs that the action opened. The session stays in its own. */
  opened?: (PageName & { tab: number })[];
  /** The action closed the tab. */
  closed?: true;
  warnings: string[];
}

const LED_TO_BLOCKED = 'The action led to a site that the user closed to agents with blockedHosts. Work elsewhere.';

async function act(action: Action, context: TabContext): Promise<Outcome<ActionAnswer>> {
  const { browser, session, config, signal } = context;
  const { page, navigated, opened, warnings } =
    session.recorder && config.audit.enabled
      ? await session.recorder.act(action, context)
      : await browser.pages.act({ ...scopeOf(context), action }, { signal });
  const allowed = ({ url }: PageName): boolean => !isBlocked(url, config);
  const tabs = opened.filter(allowed).map((one) => ({ tab: one.tab, ...publicPage(one) }));
  const blocked = tabs.length < opened.length || (page && !allowed(page));
  return {
    answer: {
      navigated: navigated && page && allowed(page) ? publicPage(page) : undefined,
      opened: tabs.length ? tabs : undefined,
      closed: page ? undefined : true,
      warnings: blocked ? [...warnings, LED_TO_BLOCKED] : warnings,
    },
  };
}

const KEYS_IN_BLACKOUT = ['Enter', 'Tab', 'Escape'];

/** Titles, URLs and warnings can all quote the page, so only the bare facts stay. */
async function actInBlackout(action: Action, context: TabContext): Promise<Outcome> {
  const { navigated, opened, closed } = (await act(action, context)).answer;
  return { answer: { navigated: navigated && true, opened: opened?.map(({ tab }) => ({ tab })), closed } };
}

export const pageClick = tabTool({
  name: 'page_click',
  description:
    'Click a target, or a point of a viewport screenshot. Waits up to 5 s for the target, scrolls to it, and refuses a covered, disabled or ambiguous one. Takes 0.5 to 2 s; the answer names any page or tab it led to.',
  input: z
    .strictObject({
      tab: tabArgument,
      target: targetSchema.optional(),
      point: pointSchema.optional().describe('Viewport CSS pixels'),
      button: z.enum(['left', 'right']).default('left'),
      count: z.literal([1, 2]).default(1),
    })
    .refine(({ target, point }) => !target !== !point, 'give either target or point'),
  readOnly: false,
  reach: 'page',
  recordsItself: true,
  run: ({ target, point = { x: 0, y: 0 }, button, count }, context) =>
    act({ kind: 'click', at: target ? { target } : { point }, button, count }, context),
  inBlackout: {
    async run({ target, button, count }, context) {
      if (!target) throw refusal('SELECTOR_REFUSED');
      if (button !== 'left' || count !== 1) throw refusal('READ_REFUSED');
      return actInBlackout(
        { kind: 'click', at: { target: await (await darkTargets()).resolved(target, context) }, button, count },
        context,
      );
    },
  },
});

export const pageFill = tabTool({
  name: 'page_fill',
  description:
    'Replace the text of a field or editable area, pick a select\'s option by label or value, or set a checkbox with "true" or "false". Quick. Does not submit: press Enter or click.',
  input: z.strictObject({ tab: tabArgument, target: targetSchema, text: z.string().max(100_000) }),
  readOnly: false,
  reach: 'page',
  recordsItself: true,
  run: ({ target, text }, context) => act({ kind: 'fill', target, text }, context),
  inBlackout: {
    run: async ({ target, text }, context) =>
      actInBlackout({ kind: 'fill', ...(await (await darkTargets()).resolvedFill(target, text, context)) }, context),
  },
});

export const pagePress = tabTool({
  name: 'page_press',
  description:
    'Press one key on the focused element: Enter, Tab, Escape, Space, ArrowDown, a character, or a chord such as Control+a. About 0.5 s. For text use page_fill.',
  input: z.strictObject({
    tab: tabArgument,
    key: z
      .string()
      .max(60)
      .refine(parseKeystroke, 'expected one key, such as Enter, ArrowDown, a or Shift+Tab; for text use page_fill'),
  }),
  readOnly: false,
  reach: 'page',
  recordsItself: true,
  run: ({ key }, context) => act({ kind: 'press', key }, context),
  inBlackout: {
    async run({ key }, context) {
      const stroke = parseKeystroke(key);
      const plain = stroke && !stroke.ctrlKey && !stroke.altKey && !stroke.metaKey && !stroke.shiftKey;
      if (!plain || !KEYS_IN_BLACKOUT.includes(stroke.key)) throw refusal('READ_REFUSED');
      return actInBlackout({ kind: 'press', key }, context);
    },
  },
});

export const pageScroll = tabTool({
  name: 'page_scroll',
  description:
    'Scroll a target into view, or the page to a position in CSS pixels. Quick. Clicks, fills and full-page screenshots scroll by themselves.',
  input: z
    .strictObject({ tab: tabArgument, target: targetSchema.optional(), to: pointSchema.optional() })
    .refine(({ target, to }) => !target !== !to, 'give either target or to'),
  readOnly: false,
  reach: 'page',
  async run({ target, to = { x: 0, y: 0 } }, context) {
    const { browser, signal } = context;
    const position = target
      ? await browser.pages.scrollToTarget({ ...scopeOf(context), target }, { signal })
      : await browser.pages.scrollToPoint({ ...scopeOf(context), to }, { signal });
    return { answer: { position } };
  },
  inBlackout: {
    // The position is not told: it depends on how much room a page gives to a value.
    async run({ target: given }, context) {
      if (!given) throw refusal('SELECTOR_REFUSED');
      const target = await (await darkTargets()).resolved(given, context);
      await context.browser.pages.scrollToTarget({ ...scopeOf(context), target }, { signal: context.signal });
      return { answer: {} };
    },
  },
});
