import * as z from 'zod';
import { type Destination, historyStep } from '../../protocol/calls/tabs.ts';
import { tabId } from '../../protocol/model/policy.ts';
import { urlArgument } from './address.ts';
import { browserTool, tabArgument, tabTool } from './tool.ts';

const navigateInput = z
  .strictObject({ tab: tabArgument, url: urlArgument.optional(), history: historyStep.optional() })
  .refine(({ url, history }) => (url === undefined) !== (history === undefined), 'give either url or history');

const destinationOf = ({ url, history = 'reload' }: z.output<typeof navigateInput>): Destination =>
  url ? { url } : { history };

export const tabList = browserTool({
  name: 'tab_list',
  description: "List the user's open tabs, to find one to look at. URLs come without query or fragment.",
  input: z.strictObject({}),
  readOnly: true,
  reach: 'browser',
  run: async (_input, context) => ({ answer: { tabs: await context.listTabs() } }),
  inBlackout: {
    run: async (_input, context) => ({
      answer: { tabs: (await context.listTabs()).map(({ tab, active, discarded }) => ({ tab, active, discarded })) },
    }),
  },
});

export const tabOpen = browserTool({
  name: 'tab_open',
  description:
    "Open a URL, or a file: URL in your project, in a new tab, wait for it to load, and make it the session's tab. It opens behind the user's tab, where every tool works.",
  input: z.strictObject({
    url: urlArgument,
    background: z.boolean().default(true).describe("false takes the user's view"),
  }),
  readOnly: false,
  reach: 'browser',
  run: async ({ url, background }, context) => ({ answer: await context.openTab(url, background) }),
  inBlackout: { run: async ({ url }, context) => ({ answer: { tab: (await context.openTab(url, false)).tab } }) },
});

export const tabClose = tabTool({
  name: 'tab_close',
  description: 'Close a tab. Close those you opened when you are done with them.',
  input: z.strictObject({ tab: tabId }),
  readOnly: false,
  reach: 'tab',
  leavesSessionTab: true,
  inBlackout: 'same',
  async run(_input, { extension, scope, signal }) {
    await extension.closeTab({ tab: scope.tab }, { signal });
    return { answer: {} };
  },
});

export const pageNavigate = tabTool({
  name: 'page_navigate',
  description:
    "Go to a URL, or back, forward or reload, and wait for the load. To leave the user's page alone, use tab_open.",
  input: navigateInput,
  readOnly: false,
  reach: 'tab',
  run: async (input, context) => ({ answer: await context.navigate(destinationOf(input)) }),
  inBlackout: {
    async run(input, context) {
      await context.navigate(destinationOf(input));
      return { answer: {} };
    },
  },
});
