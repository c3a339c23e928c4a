// Whose requests must not reach a site in `blockedHosts`. request-guard.ts puts the rules in force.
import { USER_GESTURE_MS } from '../tab/agent-work.ts';
import type { Senders } from '../tab/request-rules.ts';
import type { Tab } from '../tab/tab.ts';

/** What browsers give as the tab of a request that belongs to none. */
const NO_TAB = -1;

/**
 * The driven ones among `tabs`, and any tab that is not among `knownTabs` and may be an agent's. Such a tab can send
 * requests before the browser has taken in a rule with its id. `isOpening` says that a session is opening a tab.
 */
export function blockedSenders(
  tabs: Pick<Tab, 'id' | 'driven' | 'work'>[],
  knownTabs: number[],
  isOpening: boolean,
): Senders[] {
  const senders = [true, false].flatMap((havePages): Senders[] => {
    const ids = tabs.filter(({ driven }) => driven?.hasPage === havePages).map(({ id }) => id);
    return ids.length ? [{ tabs: ids, havePages }] : [];
  });
  const initiators = [...new Set(tabs.flatMap(({ driven }) => [...(driven?.hosts ?? [])]))];
  if (initiators.length) senders.push({ exceptTabs: knownTabs, initiators });

  const exceptTabs = [NO_TAB, ...knownTabs];
  const isJustAfterCall = tabs.some(({ driven, work }) => driven && work.covers('call', Date.now(), USER_GESTURE_MS));
  if (isOpening) senders.push({ exceptTabs });
  else if (isJustAfterCall) senders.push({ exceptTabs, sparesPage: true });
  return senders;
}
