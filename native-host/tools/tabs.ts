import * as z from 'zod';
import { historyStep, tabId } from '../../protocol/tab-calls.ts';
import { isBlocked, refuseBlocked } from '../session/blocked.ts';
import { publicPage } from '../session/public-tab.ts';
import { browserTool, tabArgument, tabTool, urlArgument } from './tool.ts';

const stillLoading = (complete: boolean): string[] =>
  complete ? [] : ['The page shows, but parts of it are still loading.'];

export const tabList = browserTool({
  name: 'tab_list',
  description: "List the user's open tabs, to find one to look at. URLs come without query or fragment.",
  input: z.strictObject({}),
  readOnly: true,
  reach: 'browser',
  async run(_input, { browser, config, signal }) {
    const tabs = await browser.tabs.listTabs({}, { signal });
    const allowed = tabs.filter(({ url }) => !isBlocked(url, config));
    return { answer: { tabs: allowed.map((tab) => ({ ...tab, ...publicPage(tab) })) } };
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
  async run({ url, background }, { browser, session, config, signal }) {
    refuseBlocked([url], config);
    const opened = await browser.tabs.openTab({ url, background }, { signal });
    // A redirect can lead to a blocked site.
    if (isBlocked(opened.url, config)) await browser.tabs.closeTab({ tab: opened.tab });
    refuseBlocked([opened.url], config);
    session.tab = opened.tab;
    const unrecorded = (await session.recorder?.pageRead('tab_open', opened.tab, opened, config)) ?? [];
    return {
      answer: { tab: opened.tab, ...publicPage(opened), warnings: [...stillLoading(opened.complete), ...unrecorded] },
    };
  },
});

export const tabClose = tabTool({
  name: 'tab_close',
  description: 'Close a tab. Close those you opened when you are done with them.',
  input: z.strictObject({ tab: tabId }),
  readOnly: false,
  reach: 'tab',
  leavesSessionTab: true,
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
  async run({ url, history = 'reload' }, { browser, session, tab, config, signal }) {
    if (url) refuseBlocked([url], config);
    const arrived = await browser.tabs.navigate({ tab, to: url ? { url } : { history } }, { signal });
    refuseBlocked([arrived.url], config);
    const unrecorded = (await session.recorder?.pageRead('page_navigate', tab, arrived, config)) ?? [];
    return { answer: { ...publicPage(arrived), warnings: [...stillLoading(arrived.complete), ...unrecorded] } };
  },
});
