// The recorders of tabshot's own sessions. A tab has that of the session which acted in it last.
import type { Acted, ActRequest } from '../../../protocol/calls/act.ts';
import type { TrailFrame } from '../../../protocol/calls/recording.ts';
import type { Peer } from '../../../protocol/rpc/peer.ts';
import { WHOLE_PAGE_MS } from '../../messages/page-calls.ts';
import { frameWithin } from '../capture/trail-frames.ts';
import { findTab } from '../job/job.ts';
import { allTabs } from '../tab/tabs.ts';
import { Recording } from '../trail/recording.ts';
import { SessionRecorder } from '../trail/session-recorder.ts';
import type { TabRecorder } from '../trail/tab-recorder.ts';

/** The tab may be taken up by a capture for that long. */
const frameBetweenCalls = async (request: ActRequest): Promise<TrailFrame> =>
  request.policy.blackout ? { missing: 'blackout' } : frameWithin(request, { ms: WHOLE_PAGE_MS });

/** Runs an action with its recorder, if the trail is on, and answers once its records are stored. */
export async function withRecorder(
  request: ActRequest,
  host: Pick<Peer, 'call'>,
  act: (recorder?: TabRecorder) => Promise<Acted>,
): Promise<Acted> {
  const { session } = request;
  if (!session) return act();
  const tab = await findTab(request.tab);
  if (tab.recorder?.recording.session.id !== session.id) {
    // Another session's frame must not show this action. It asks for the tab first, and so gets it first.
    void tab.recorder?.complete();
    tab.recorder = new SessionRecorder(tab.id, new Recording(session, host));
  }
  return tab.recorder.during(() => frameBetweenCalls(request), act);
}

/** Takes the frames that a session still owes in any tab, and ends its typing. With `instead`, no frame is taken. */
export async function completeRecords(session: number, instead: TrailFrame | undefined): Promise<void> {
  const owing = allTabs().flatMap(({ recorder }) => (recorder?.recording.session.id === session ? recorder : []));
  await Promise.all(owing.map((recorder) => recorder.complete(instead)));
}
