// A dialog that a session leaves open would keep its tab frozen, with nothing to answer until the user happened to show
// the tab. So in a tab behind it is dismissed. In the tab in front it is the user's. The trail says which.
import type { WorkingSession } from '../../../protocol/calls/control.ts';
import { visibleDialog } from '../../../protocol/calls/dialog-words.ts';
import { recordingCalls } from '../../../protocol/calls/recording.ts';
import { isClosedTo } from '../../../protocol/model/sites.ts';
import { caller } from '../../../protocol/rpc/contract.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import { dialogIn, onDialog, type PageDialog } from '../driver/open-dialogs.ts';
import type { HostLink } from '../link/host-link.ts';
import { drivenTabs } from '../tabs/driven-tabs.ts';
import { getTab, infoOf } from '../tabs/tabs.ts';

/** A page often follows one dialog with another, such as "Nothing was deleted". */
const NEXT_DIALOG_MS = 500;
/** A page may also ask until it gets a yes. */
const MAX_DIALOGS = 5;

type MayStay = (session: number | undefined) => boolean;

function nextDialog(tab: number): Promise<PageDialog | undefined> {
  const next = Promise.withResolvers<PageDialog>();
  return within(NEXT_DIALOG_MS, next.promise).finally(onDialog(tab, next.resolve));
}

async function closeDialogsIn(tabId: number, session: WorkingSession, mayStay: MayStay, host: HostLink): Promise<void> {
  const { id, agent, sites } = session;
  let dialog = dialogIn(tabId);
  for (let count = 0; dialog && count < MAX_DIALOGS; count++, dialog = await nextDialog(tabId)) {
    const tab = await getTab(tabId);
    // Another session works in the tab, or this one is back.
    if (mayStay(id) || mayStay(drivenTabs.get(tabId)?.session)) return;
    const dismiss = tab.active ? undefined : dialog.answer;
    if (dismiss) await within(NEXT_DIALOG_MS, dismiss({ accept: false }));
    const { url, title } = infoOf(tab);
    const record = {
      tab: tabId,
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
  }
}

/** Call it for sessions that have ended, been paused or lost their host, while the driver still has their tabs. */
export async function closeUnansweredDialogs(
  leaving: WorkingSession[],
  mayStay: MayStay,
  host: HostLink,
): Promise<void> {
  const closing = leaving.flatMap((session) => session.tabs.map((tab) => closeDialogsIn(tab, session, mayStay, host)));
  await Promise.all(closing.map((one) => one.catch(ignoring('the dialog or its tab has closed'))));
}
