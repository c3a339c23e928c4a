import type { RecordedTab } from '../../protocol/calls/watch.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { withDeadline } from '../../protocol/rpc/waiting.ts';
import { readConfig } from '../home/config.ts';
import type { RecordRequest } from '../link/client-calls.ts';
import { pausedError, refuseBlockedTab } from './blocked.ts';
import type { Browser } from './browser.ts';
import { tabFor } from './session.ts';
import { sendRules, type Watcher } from './watch-rules.ts';

const ANSWER_MS = 20_000;

/** `tabshot record`. An agent with a shell can run it too, so the user's switches bind it. */
export function record(browser: Browser, watcher: Watcher, { action, tab }: RecordRequest): Promise<RecordedTab[]> {
  if (browser.isPrivate) throw new TabshotError('INVALID_INPUT', 'No tab of a private browser can be watched.');
  if (browser.state.paused) throw pausedError();
  const late = (): TabshotError => new TabshotError('TIMEOUT', 'The browser did not answer. Run `tabshot doctor`.');
  return withDeadline({ ms: ANSWER_MS, late }, async (signal) => {
    if (action === 'stop') return watcher.stopRecording({ tab }, { signal });
    const [config, chosen] = await Promise.all([readConfig(), tabFor(browser, { inPerson: false }, tab)]);
    await refuseBlockedTab(browser, chosen, config, false);
    await sendRules(watcher, config);
    return watcher.startRecording({ tab: chosen }, { signal });
  });
}
