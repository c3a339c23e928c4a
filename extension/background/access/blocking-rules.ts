// Whose requests must not reach a site in `blockedHosts`. request-guard.ts puts the rules in force.
import type { Senders } from '../driver/request-rules.ts';
import { drivenTabs } from '../tabs/driven-tabs.ts';

/** How long after a call a page may still open a tab on the strength of it. Browsers allow a click as long. */
export const RECENT_MS = 5000;
/** What browsers give as the tab of a request that belongs to none. */
const NO_TAB = -1;

/**
 * The driven tabs, and any tab that is not among `knownTabs` and may be an agent's. Such a tab can send requests before
 * the browser has taken in a rule with its id. `isOpening` says that a session is opening a tab.
 */
export function blockedSenders(knownTabs: number[], isOpening: boolean): Senders[] {
  const driven = [...drivenTabs];
  const senders = [true, false].flatMap((havePages): Senders[] => {
    const tabs = driven.filter(([, { hasPage }]) => hasPage === havePages).map(([tab]) => tab);
    return tabs.length ? [{ tabs, havePages }] : [];
  });
  const initiators = [...new Set(driven.flatMap(([, { hosts }]) => [...hosts]))];
  if (initiators.length) senders.push({ exceptTabs: knownTabs, initiators });

  const exceptTabs = [NO_TAB, ...knownTabs];
  const isJustAfterCall = driven.some(([, { calls, lastCallAt }]) => calls > 0 || Date.now() - lastCallAt < RECENT_MS);
  if (isOpening) senders.push({ exceptTabs });
  else if (isJustAfterCall) senders.push({ exceptTabs, sparesPage: true });
  return senders;
}
