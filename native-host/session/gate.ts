import { parseInput } from '../../protocol/contract.ts';
import { failureOf, hasCode, TabshotError } from '../../protocol/errors.ts';
import { PROTOCOL_VERSION, VERSION } from '../../protocol/identity.ts';
import type { Serving } from '../../protocol/peer.ts';
import { releaseMismatch } from '../../protocol/releases.ts';
import { withDeadline } from '../../protocol/waiting.ts';
import { readConfig } from '../home/config.ts';
import { log, logFault } from '../home/log.ts';
import { HOST_TOOLS } from '../tools/index.ts';
import type { Call, Context, HostTool, Outcome } from '../tools/tool.ts';
import { pausedError, refuseBlockedTab } from './blocked.ts';
import type { Browser } from './browser.ts';
import { type Session, tabFor } from './session.ts';

/** Above the longest honest call: 48 tiles under Chrome's quota, on a page that loads as it goes. */
const CALL_DEADLINE_MS = 180_000;

function admit(browser: Browser, session: Session, name: string): HostTool {
  const tool = HOST_TOOLS.find((candidate) => candidate.name === name);
  if (!tool) throw new TabshotError('INVALID_INPUT', `There is no tool ${JSON.stringify(name.slice(0, 80))}.`);
  const { extension } = browser.greeting;
  const mismatch = releaseMismatch({ version: VERSION, protocol: PROTOCOL_VERSION }, extension);
  if (mismatch && extension.protocol !== PROTOCOL_VERSION) throw new TabshotError('VERSION_MISMATCH', mismatch);
  if (browser.state.paused && !session.inPerson) throw pausedError();
  return tool;
}

async function run(tool: HostTool, given: unknown, context: Context): Promise<Outcome> {
  const endTyping = async (): Promise<void> => {
    if (!tool.readOnly && !tool.recordsItself) await context.session.recorder?.flush();
  };
  if (tool.reach === 'browser') {
    const input = parseInput(tool.input, given);
    await endTyping();
    return tool.run(input, context);
  }

  const input = parseInput(tool.input, given);
  const { browser, session, config, signal } = context;
  const tab = await tabFor(browser, session, input.tab);
  const check = async (): Promise<void> => {
    if (!session.inPerson) await refuseBlockedTab(browser, tab, config, tool.reach === 'page');
  };
  // Calls that overlap move the session in the order they were made, so this comes before any waiting.
  const previous = session.tab;
  if (!tool.leavesSessionTab) session.tab = tab;
  try {
    return await browser.queues.run(tab, signal, async () => {
      await check();
      await endTyping();
      const outcome = await tool.run(input, { ...context, tab, checkTab: check });
      return { ...outcome, answer: { ...outcome.answer, tab } };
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
    return await withDeadline(limit, (signal) =>
      run(tool, call.input ?? {}, { browser, session, config, signal, progress: serving.note, image: call.image }),
    );
  } catch (error) {
    const { code } = failureOf(error);
    if (code === 'INTERNAL') logFault(`${tool.name} failed`, error);
    else log(`${tool.name} failed: ${code}`);
    throw error;
  } finally {
    browser.running.delete(pause);
  }
}
