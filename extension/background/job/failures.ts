// Names the cause of a failure, where that is the state of the tab.
import { hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import { driver } from '../current-driver.ts';
import { browserTabIfOpen, tabCrashed, tabGone } from '../tab/browser-tab.ts';
import { EVENT_LAG_MS } from '../tab/navigation.ts';
import { hasFailed } from '../tab/unreachable-page.ts';
import type { Job } from './job.ts';

/**
 * Whether a crash is why the job's top document has gone. Firefox never says so. There the tab goes nowhere, and is left
 * blank or with a notice that takes no script.
 */
export async function hasCrashed({ tab, browserTab: before, signal }: Job): Promise<boolean> {
  const now = await browserTabIfOpen(tab.id);
  if (!now || driver.hasCrashed(now)) return now !== undefined;
  const hasStayed = (now.url === before.url || now.url === 'about:blank') && now.status === 'complete';
  if (!hasStayed || now.discarded || hasFailed(tab.navigation.latest)) return false;
  try {
    (await tab.documents.open(0, signal)).close();
    return false;
  } catch (error) {
    return hasCode(error, 'CAPTURE_UNSUPPORTED');
  }
}

export async function explained(job: Job, error: unknown): Promise<unknown> {
  const { tab, signal } = job;
  if (hasCode(error, 'PAGE_UNRESPONSIVE') && (await tab.awaitsNextPage())) {
    return new TabshotError(
      'PAGE_UNRESPONSIVE',
      'The tab does not answer, as it is waiting for another page that has not come. Use page_wait, or try again later.',
    );
  }
  const isVague = !(error instanceof TabshotError) || ['PAGE_CHANGED', 'DEBUGGER_UNAVAILABLE'].includes(error.code);
  if (!isVague || signal.aborted) return error;
  // A tab that closes, crashes or navigates fails whatever was under way first, and only then tells which it was.
  await tab.until(() => tab.closed.aborted || tab.navigation.since(job.began).committed, EVENT_LAG_MS);
  if (!(await browserTabIfOpen(tab.id))) return tabGone(tab.id);
  return hasCode(error, 'PAGE_CHANGED') && (await hasCrashed(job)) ? tabCrashed() : error;
}
