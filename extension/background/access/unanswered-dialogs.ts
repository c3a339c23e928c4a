// A dialog that a session leaves open would keep its tab frozen, with nothing to answer until the user happened to show
// the tab. So in a tab behind it is dismissed. In the tab in front it is the user's. The trail says which.

import type { WorkingSession } from '../../../protocol/calls/control.ts';
import { visibleDialog } from '../../../protocol/calls/dialog-words.ts';
import { recordingCalls } from '../../../protocol/calls/recording.ts';
import type { SiteRules } from '../../../protocol/model/policy.ts';
import { isClosedTo } from '../../../protocol/model/sites.ts';
import { caller } from '../../../protocol/rpc/contract.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import type { HostLink } from '../link/host-link.ts';
import { getBrowserTab } from '../tab/browser-tab.ts';
import type { Tab } from '../tab/tab.ts';
import { knownTab } from '../tab/tabs.ts';
import { infoOf } from '../tab-info.ts';

/** A page often follows one dialog with another, such as "Nothing was deleted". */
const NEXT_DIALOG_MS = 500;
/** A page may also ask until it gets a yes. */
const MAX_DIALOGS = 5;

type EndedSession = WorkingSession & { sites: SiteRules };
type IsWorking = (session: number | undefined) => boolean;

async function closeDialogsIn(tab: Tab, session: EndedSession, isWorking: IsWorking, host: HostLink): Promise<void> {
  const { id, agent, sites } = session;
  let { dialog } = tab;
  for (let count = 0; dialog && count < MAX_DIALOGS; count++) {
    const browserTab = await getBrowserTab(tab.id);
    // Another session works in the tab, or this one is back.
    if (isWorking(id) || isWorking(tab.driven?.session)) return;
    const dismiss = browserTab.active ? undefined : dialog.answer;
    if (dismiss) await within(NEXT_DIALOG_MS, dismiss({ accept: false }));
    const { url, title } = infoOf(browserTab);
    const record = {
      tab: tab.id,
      at: Date.now(),
      page: isClosedTo(sites, url) ? { url: '', title: '' } : { url, title },
      dialog: visibleDialog(dialog, sites),
      unanswered: dismiss ? 'dismissed' : 'shown',
    } as const;
    if (agent) {
      host
        .connected()
        .then(() => caller(recordingCalls, host).addDialog({ ...record, session: { id, agent, source: 'agent' } }))
        .catch(ignoring('nobody is left to tell that the trail cannot be written'));
    }
    if (!dismiss) return;
    dialog = await tab.until(() => tab.dialog, NEXT_DIALOG_MS);
  }
}

/** Call it for a session that has ended, been paused or lost its host, while the driver still has its tabs. */
export async function closeUnansweredDialogs(
  session: EndedSession,
  isWorking: IsWorking,
  host: HostLink,
): Promise<void> {
  const closing = session.tabs
    .flatMap((id) => knownTab(id) ?? [])
    .map((tab) => closeDialogsIn(tab, session, isWorking, host));
  await Promise.all(closing.map((one) => one.catch(ignoring('the dialog or its tab has closed'))));
}
