import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import { driver } from '../current-driver.ts';
import type { Tab } from '../driver/driver.ts';
import { latestLoadOf } from '../navigation/navigation.ts';
import { linkTo } from './page-connection.ts';
import { getTab } from './tabs.ts';

/**
 * Whether a crash is why the top document of `before` has gone. Firefox never says so. There the tab goes nowhere, and
 * is left blank or with a notice that takes no script.
 */
export async function hasCrashedSince(before: Tab, signal: AbortSignal): Promise<boolean> {
  const tab = await getTab(before.id).catch(ignoring('the tab has closed'));
  if (!tab || driver.hasCrashed(tab)) return tab !== undefined;
  const hasStayed = (tab.url === before.url || tab.url === 'about:blank') && tab.status === 'complete';
  if (!hasStayed || tab.discarded || latestLoadOf(tab.id)?.failure) return false;
  try {
    (await linkTo(tab.id, 0, signal)).close();
    return false;
  } catch (error) {
    return hasCode(error, 'CAPTURE_UNSUPPORTED');
  }
}
