import * as z from 'zod';
import { historyStep, type TabInfo, tabId } from '../../protocol/calls/tabs.ts';
import { isBlocked, refuseBlocked } from '../host/blocked.ts';
import { publicPage } from '../redact/public-tab.ts';
import { browserTool, type Context, type TabContext, tabArgument, tabTool, urlArgument } from './tool.ts';

const stillLoading = (complete: boolean): string[] =>
  complete ? [] : ['The page shows, but parts of it are still loading.'];

export interface Arrival {
  title: string;
  url: string;
  warnings: string[];
}

async function allowedTabs({ browser, config, signal }: Context): Promise<TabInfo[]> {
  return (await browser.tabs.listTabs({}, { signal })).filter(({ url }) => !isBlocked(url, config));
}

async function openTab(
  url: string,
  background: boolean,
  { browser, session, config, signal }: Context,
): Promise<Arrival & { tab: number }> {
  refuseBlocked([url], config);
  const opened = await browser.tabs.openTab({ url, background }, { signal });
  // A redirect can lead to a blocked site.
  if (isBlocked(opened.url, config)) await browser.tabs.closeTab({ tab: opened.tab });
  refuseBlocked([opened.url], config);
  session.tab = opened.tab;
  const unrecorded = (await session.recorder?.pageRead('tab_open', opened.tab, opened, config)) ?? [];
  return { tab: opened.tab, ...publicPage(opened), warnings: [...stillLoading(opened.complete), ...unrecorded] };
}

async function navigate(
  { url, history = 'reload' }: { url?: string; history?: z.infer<typeof historyStep> },
  { browser, session, tab, config, signal }: TabContext,
): Promise<Arrival> {
  if (url) refuseBlocked([url], config);
  const arrived = await browser.tabs.navigate({ tab, to: url ? { url } : { history } }, { signal });
  refuseBlocked([arrived.url], config);
  const unrecorded = (await session.recorder?.pageRead('page_navigate', tab, arrived, config)) ?? [];
  return { ...publicPage(arrived), warnings: [...stillLoading(arrived.complete), ...unrecorded] };
}

export const tabList = browserTool({
  name: 'tab_list',
  description: "List the user's open tabs, to find one to look at. URLs come without query or fragment.",
  input: z.strictObject({}),
  readOnly: true,
  reach: 'browser',
  run: async (_input, context) => ({
    answer: { tabs: (await allowedTabs(context)).map((tab) => ({ ...tab, ...publicPage(tab) })) },
  }),
  inBlackout: {
    run: async (_input, context) => ({
      answer: { tabs: (await allowedTabs(context)).map(({ tab, active, discarded }) => ({ tab, active, discarded })) },
    }),
  },
});

export const tabOpen = browserTool({
  name: 'tab_open',
  description:
    "Open a URL in a new tab, wait for it to load, and make it the session's tab. It opens behind the user's tab, where every tool works.",
  input: z.strictObject({
    url: urlArgument,
    background: z.boolean().default(true).describe("false takes the user's view"),
  }),
  readOnly: false,
  reach: 'browser',
  run: async ({ url, background }, context) => ({ answer: await openTab(url, background, context) }),
  inBlackout: { run: async ({ url }, context) => ({ answer: { tab: (await openTab(url, false, context)).tab } }) },
});

export const tabClose = tabTool({
  name: 'tab_close',
  description: 'Close a tab. Close those you opened when you are done with them.',
  input: z.strictObject({ tab: tabId }),
  readOnly: false,
  reach: 'tab',
  leavesSessionTab: true,
  inBlackout: 'same',
  async run(_input, { browser, tab, signal }) {
    await browser.tabs.closeTab({ tab }, { signal });
    return { answer: {} };
  },
});

export const pageNavigate = tabTool({
  name: 'page_navigate',
  description:
    "Go to a URL, or back, forward or reload, and wait for the load. To leave the user's page alone, use tab_open.",
  input: z
    .strictObject({ tab: tabArgument, url: urlArgument.optional(), history: historyStep.optional() })
    .refine(({ url, history }) => (url === undefined) !== (history === undefined), 'give either url or history'),
  readOnly: false,
  reach: 'tab',
  run: async (input, context) => ({ answer: await navigate(input, context) }),
  inBlackout: {
    async run(input, context) {
      await navigate(input, context);
      return { answer: {} };
    },
  },
});
