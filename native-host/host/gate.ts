import { releaseMismatch } from '../../protocol/calls/releases.ts';
import { PROTOCOL_VERSION, VERSION } from '../../protocol/model/identity.ts';
import { parseInput } from '../../protocol/rpc/contract.ts';
import { failureOf, hasCode, TabshotError } from '../../protocol/rpc/errors.ts';
import type { Serving } from '../../protocol/rpc/peer.ts';
import { withDeadline } from '../../protocol/rpc/waiting.ts';
import { readConfig } from '../home/config.ts';
import { log, logFault } from '../home/log.ts';
import { HOST_TOOLS, toolNamed } from '../tools/index.ts';
import type { BrowserTool, Call, Context, HostTool, Outcome, TabTool } from '../tools/tool.ts';
import { fixedError } from './blackout/fixed-errors.ts';
import { admitInBlackout, withObservation } from './blackout/rules.ts';
import { pausedError, refuseBlockedTab } from './blocked.ts';
import type { Browser } from './browser.ts';
import { collectWhenIdle } from './idle.ts';
import { type Session, tabFor } from './session.ts';

/** Above the longest honest call: 48 tiles under Chrome's quota, on a page that loads as it goes. */
const CALL_DEADLINE_MS = 180_000;

function admit(browser: Browser, session: Session, name: string): HostTool {
  const tool = toolNamed(name, HOST_TOOLS);
  const { extension } = browser.greeting;
  const mismatch = releaseMismatch({ version: VERSION, protocol: PROTOCOL_VERSION }, extension);
  if (mismatch && extension.protocol !== PROTOCOL_VERSION) throw new TabshotError('VERSION_MISMATCH', mismatch);
  if (browser.state.paused && !session.inPerson) throw pausedError();
  return tool;
}

async function endTyping(tool: HostTool, { session }: Context): Promise<void> {
  if (!tool.readOnly && !tool.recordsItself) await session.recorder?.flush();
}

async function runInBrowser(tool: BrowserTool, given: unknown, context: Context): Promise<Outcome> {
  const input = parseInput(tool.input, given);
  const { browser, session } = context;
  const { blackout } = browser;
  if (blackout) admitInBlackout(tool, {}, blackout);
  await endTyping(tool, context);
  if (!blackout || typeof tool.inBlackout !== 'object') return tool.run(input, context);
  const outcome = await tool.inBlackout.run(input, { ...context, blackout });
  return tool.readOnly ? outcome : withObservation(outcome, context, session.tab);
}

async function runInTab(tool: TabTool, given: unknown, context: Context): Promise<Outcome> {
  const input = parseInput(tool.input, given);
  const { browser, session, config, signal } = context;
  const { blackout } = browser;
  if (blackout) admitInBlackout(tool, input, blackout);
  const dark = blackout && typeof tool.inBlackout === 'object' ? tool.inBlackout : undefined;
  const tab = await tabFor(browser, session, input.tab);
  const checkTab = async (): Promise<void> => {
    if (!session.inPerson && !dark?.leavesPageAlone)
      await refuseBlockedTab(browser, tab, config, tool.reach === 'page');
  };
  const inTurn = (work: () => Promise<Outcome>): Promise<Outcome> =>
    tool.unqueued ? work() : browser.queues.run(tab, signal, work);
  const acts = !tool.readOnly && !tool.leavesSessionTab;

  // Calls that overlap move the session in the order they were made, so this comes before any waiting.
  const previous = session.tab;
  if (!tool.leavesSessionTab) session.tab = tab;
  try {
    return await inTurn(async () => {
      await checkTab();
      await endTyping(tool, context);
      // Without frames nothing wakes a hidden tab, and nobody's view is taken in a private browser.
      if (blackout && acts) await browser.secrets.showTab({ tab });
      const inTab = { ...context, tab, checkTab };
      const outcome = await (blackout && dark ? dark.run(input, { ...inTab, blackout }) : tool.run(input, inTab));
      const named = { ...outcome, answer: { ...outcome.answer, tab } };
      return browser.blackout && acts ? withObservation(named, context, tab) : named;
    });
  } catch (error) {
    if (hasCode(error, 'TAB_NOT_FOUND') && session.tab === tab) session.tab = previous;
    throw error;
  }
}

/** Every call of every client passes here. */
export async function gate(browser: Browser, session: Session, call: Call, serving: Serving<number>): Promise<Outcome> {
  const tool = admit(browser, session, call.name);
  const pause = new AbortController();
  if (!session.inPerson) browser.running.add(pause);
  const limit = {
    ms: CALL_DEADLINE_MS,
    late: () => new TabshotError('TIMEOUT', `${tool.name} did not finish in ${CALL_DEADLINE_MS / 1000} s.`),
    signal: AbortSignal.any([serving.signal, pause.signal]),
  };
  try {
    const config = await readConfig();
    const run = (signal: AbortSignal): Promise<Outcome> => {
      const context = { browser, session, config, signal, progress: serving.note, image: call.image };
      return tool.reach === 'browser'
        ? runInBrowser(tool, call.input ?? {}, context)
        : runInTab(tool, call.input ?? {}, context);
    };
    const kind = tool.startsBlackout ? 'alone' : tool.readOnly ? 'looks' : 'changes';
    const outcome = await withDeadline(limit, (signal) =>
      browser.isPrivate ? browser.fillLock.pass(kind, signal, run) : run(signal),
    );
    const released = browser.blackout?.cardCode.takeReleased();
    return released ? { ...outcome, answer: { ...outcome.answer, securityCodeAuthorizationReleased: true } } : outcome;
  } catch (error) {
    const { code } = failureOf(error);
    if (code === 'INTERNAL') logFault(`${tool.name} failed`, error);
    else log(`${tool.name} failed: ${code}`);
    throw browser.blackout ? fixedError(error) : error;
  } finally {
    browser.running.delete(pause);
    collectWhenIdle();
  }
}
