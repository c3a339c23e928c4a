import * as z from 'zod';
import { type Destination, historyStep, type ListedTab } from '../../protocol/calls/tabs.ts';
import { tabId } from '../../protocol/model/policy.ts';
import { urlArgument } from './address.ts';
import { browserTool, lookArgument, tabArgument, tabTool } from './tool.ts';

const navigateInput = z
  .strictObject({ tab: tabArgument, url: urlArgument.optional(), history: historyStep.optional(), look: lookArgument })
  .refine(({ url, history }) => (url === undefined) !== (history === undefined), 'give either url or history');

export const destinationOf = ({ url, history = 'reload' }: z.output<typeof navigateInput>): Destination =>
  url ? { url } : { history };

const folded = (text: string): string => text.normalize().toLowerCase();

/** An address as the browser shows it, with letters in place of their escapes. */
const unescaped = (url: string): string =>
  new URLSearchParams(`url=${url.replace(/[&+]/g, encodeURIComponent)}`).get('url') ?? url;

export const tabList = browserTool({
  name: 'tab_list',
  description:
    "List the user's open tabs, to find one to look at. A tab that you have not used shows no query or fragment.",
  input: z.strictObject({ match: z.string().max(2000).optional().describe('Text in the title or URL') }),
  readOnly: true,
  reach: 'browser',
  async run({ match = '' }, context) {
    // Only what the answer shows is searched, or a match would tell of what it hides.
    const wanted = folded(match.trim());
    const matches = ({ title, url }: ListedTab): boolean =>
      [title, url, unescaped(url)].some((text) => folded(text).includes(wanted));
    return { answer: { tabs: (await context.listTabs()).filter(matches) } };
  },
});

export const tabOpen = browserTool({
  name: 'tab_open',
  description:
    "Open a URL, or a file: URL in your project, in a new tab, and make it the session's tab. The answer has the start of its snapshot. It opens behind the user's tab, where every tool works.",
  input: z.strictObject({
    url: urlArgument,
    background: z.boolean().default(true).describe('Set to false to open it in front of the user'),
    look: lookArgument,
  }),
  readOnly: false,
  destroysNothing: true,
  reach: 'browser',
  run: ({ url, background, look }, context) => context.openTab(url, { background, look }),
});

export const tabClose = tabTool({
  name: 'tab_close',
  description: "Close a tab, by default the session's. Close those you opened when you are done with them.",
  input: z.strictObject({ tab: tabId.optional() }),
  readOnly: false,
  reach: 'tab',
  leavesSessionTab: true,
  async run(_input, { extension, scope, signal }) {
    await extension.closeTab(scope, { signal });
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
  run: (input, context) => context.navigate(destinationOf(input), { look: input.look }),
});
