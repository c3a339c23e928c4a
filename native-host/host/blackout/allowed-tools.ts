// All that a tool may do in a blackout. A tool or an argument is refused until someone has made sure that its answer
// does not depend on a secret, and has added it to the table here.
import type * as z from 'zod';
import type { Action } from '../../../protocol/calls/act.ts';
import { shortened } from '../../../protocol/calls/dialog-words.ts';
import { parseKeystroke } from '../../../protocol/model/keys.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { pageClick, pagePress, pageScroll } from '../../tools/actions.ts';
import type {
  ActionAnswer,
  Context,
  LookOption,
  PageEvents,
  PageResult,
  TabCall,
  TabContext,
  ToolResult,
} from '../../tools/context.ts';
import { fieldsOf, pageFill } from '../../tools/fill.ts';
import { pageDialog } from '../../tools/page-events.ts';
import { pageCount, pageWait } from '../../tools/reading.ts';
import { orderOf, pageScreenshot } from '../../tools/screenshot.ts';
import { pageObserve, sessionHandoff, sessionOutcome, vaultFill, vaultList } from '../../tools/secrets.ts';
import { destinationOf, pageNavigate, tabClose, tabList, tabOpen } from '../../tools/tabs.ts';
import type { BrowserTool, HostTool, TabTool } from '../../tools/tool.ts';
import type { Delivery } from '../image/answer.ts';
import { blackScreenshot, withObservation } from './answers.ts';
import type { Blackout } from './blackout.ts';
import { refusal } from './fixed-errors.ts';
import { sendObserved } from './observed-action.ts';
import { countOf, refuseForwarding, refuseOtherTargets, resolveFill, resolveTarget, waitForCount } from './targets.ts';

/** What a rule has beside its tool's context. */
interface Surroundings {
  blackout: Blackout;
  delivery: Delivery;
  callIn: (tab: number) => TabCall;
}
type InTab = TabContext & Surroundings;

interface Rule<Tool extends HostTool> {
  tool: Tool;
  /** The arguments that it may be given. */
  takes: string[];
  /** Runs in place of the tool. Without it the tool runs as ever, as its answer never has text or pixels of a page. */
  run?(
    input: z.output<Tool['input']>,
    context: (Tool extends TabTool ? TabContext : Context) & Surroundings,
  ): Promise<ToolResult>;
}

const allow = <Tool extends HostTool>(tool: Tool, takes: string, run?: Rule<Tool>['run']): Rule<Tool> => ({
  tool,
  takes: takes.split(' '),
  run,
});

const KEYS = ['Enter', 'Tab', 'Escape'];
/** Every address has one of these, but for a bare name on the local network. */
const MAY_BE_ADDRESS = /[.:/\\。．｡]|localhost/i;

function eventsOf({ answer, wholeDialog }: PageResult<PageEvents>, blackout: Blackout): PageEvents {
  return {
    // It is reduced whole, since where it is cut would tell the length of a value in it.
    dialog: wholeDialog && { type: wholeDialog.type, message: shortened(blackout.reduce(wholeDialog.message)) },
    download: answer.download && { filename: '…' },
  };
}

/** Titles, URLs and warnings can all quote the page, so only the bare facts stay. */
function bareFacts(result: PageResult<ActionAnswer>, options: LookOption, context: InTab): Promise<ToolResult> {
  const { navigated, opened, closed } = result.answer;
  const facts = { navigated: navigated && true, opened: opened?.map(({ tab }) => ({ tab })), closed };
  return withObservation({ ...facts, ...eventsOf(result, context.blackout) }, options, context);
}

async function act(action: Action, options: LookOption, context: InTab): Promise<ToolResult> {
  await refuseForwarding(action, context);
  const result = await sendObserved(action, context, () => context.act(action, {}));
  return bareFacts(result, options, context);
}

const BROWSER_RULES: Rule<BrowserTool>[] = [
  allow(tabList, '', async (_input, context) => ({
    answer: { tabs: (await context.listTabs()).map(({ tab, active, discarded }) => ({ tab, active, discarded })) },
  })),
  allow(tabOpen, 'url background look', async ({ url, look }, context) => {
    const result = await context.openTab(url, { background: false });
    const { tab } = result.answer;
    const answer = { tab, ...eventsOf(result, context.blackout) };
    return tab === undefined ? { answer } : withObservation(answer, { look }, { ...context, ...context.callIn(tab) });
  }),
  allow(vaultList, ''),
  allow(sessionOutcome, 'status total'),
];

const TAB_RULES: Rule<TabTool>[] = [
  allow(tabClose, 'tab'),
  allow(pageObserve, 'tab'),
  allow(vaultFill, 'tab token target look'),
  allow(sessionHandoff, 'tab'),
  allow(
    { ...pageScreenshot, ignoresPage: true },
    'tab fullPage target clip part format quality maxLongSide transparent save filename',
    (input, context) => blackScreenshot(orderOf(input), context),
  ),
  allow(pageNavigate, 'tab url history look', async (input, context) => {
    context.blackout.progressIn(context.scope.tab).beforeAction('browse');
    const result = await context.navigate(destinationOf(input), {});
    return withObservation(eventsOf(result, context.blackout), input, context);
  }),
  allow(pageClick, 'tab target point button count look', async ({ target, button, count, look }, context) => {
    if (!target) throw refusal('SELECTOR_REFUSED');
    if (button !== 'left' || count !== 1) throw refusal('READ_REFUSED');
    const at = { target: await resolveTarget(target, context) };
    return act({ kind: 'click', at, button, count }, { look }, context);
  }),
  allow(pageFill, 'tab target text look', async (input, context) => {
    const { target, text } = fieldsOf(input);
    return act({ kind: 'fill', ...(await resolveFill(target, text, context)) }, input, context);
  }),
  allow(pagePress, 'tab key look', async ({ key = '', look }, context) => {
    const stroke = parseKeystroke(key);
    const isPlain = stroke && !stroke.ctrlKey && !stroke.altKey && !stroke.metaKey && !stroke.shiftKey;
    if (!isPlain || !KEYS.includes(stroke.key)) throw refusal('READ_REFUSED');
    return act({ kind: 'press', keys: [key] }, { look }, context);
  }),
  allow(pageScroll, 'tab target to look', async ({ target, to, look }, context) => {
    if (!target) throw refusal('SELECTOR_REFUSED');
    if (to) throw refusal('READ_REFUSED');
    // The position is not told: it depends on how much room a page gives to a value.
    await context.scroll({ target: await resolveTarget(target, context) }, {});
    return withObservation({}, { look }, context);
  }),
  allow(pageDialog, 'tab accept text look', async ({ accept, text, look }, context) => {
    // The page under a dialog cannot be asked whether it would pass a filled password on to that address.
    if (text && MAY_BE_ADDRESS.test(text)) throw refusal('ORIGIN_NOT_ALLOWED');
    return bareFacts(await context.answerDialog({ accept, text }, {}), { look }, context);
  }),
  allow(pageCount, 'tab target', async ({ target }, context) => ({
    answer: { count: await countOf(target, context) },
  })),
  allow(pageWait, 'tab target state timeoutMs', async ({ target, state, timeoutMs }, context) => {
    await waitForCount(target, state === 'visible', timeoutMs, context);
    return { answer: { state } };
  }),
];

/** `given` is the input as the caller sent it, without the defaults. */
function ruleFor<Tool extends HostTool>(
  rules: Rule<Tool>[],
  { name, readOnly }: HostTool,
  given: unknown,
  blackout: Blackout,
): Rule<Tool> {
  const rule = rules.find(({ tool }) => tool.name === name);
  const names = Object.entries(given ?? {}).flatMap(([argument, value]) => (value === undefined ? [] : argument));
  if (!rule || names.some((argument) => !rule.takes.includes(argument))) throw refusal('READ_REFUSED');
  if (blackout.handoff === 'pending' && !readOnly && name !== sessionOutcome.name) throw refusal('BLOCKED_BY_USER');
  return rule;
}

/** Refuses a call, or gives the tool that the gate is to run for it. `target` is the call's, once parsed. */
export function toolInBlackout(
  asked: HostTool,
  { given, target }: { given: unknown; target?: Target },
  around: Surroundings,
): HostTool {
  if (asked.reach === 'browser') {
    const { tool, run = tool.run } = ruleFor(BROWSER_RULES, asked, given, around.blackout);
    return { ...tool, run: (input, context) => run(input, { ...context, ...around }) } satisfies BrowserTool;
  }
  const { tool, run = tool.run } = ruleFor(TAB_RULES, asked, given, around.blackout);
  if (target && !tool.ignoresPage) refuseOtherTargets(target, around.blackout);
  return {
    ...tool,
    isOneAction: false,
    async run(input, context) {
      // A blackout takes no pictures, so nothing else makes a hidden tab render. Showing it disturbs nobody, as the
      // browser is a private one.
      if (!tool.readOnly && !tool.leavesSessionTab)
        await context.extension.prepareForAction({ tab: context.scope.tab });
      return run(input, { ...context, ...around });
    },
  } satisfies TabTool;
}
