// The recorders of tabshot's own sessions. One outlives a call only while there is typing in its tab.
import type { Acted, ActRequest, RecordedSession } from '../../../protocol/calls/act.ts';
import type { TrailFrame } from '../../../protocol/calls/recording.ts';
import type { Peer } from '../../../protocol/rpc/peer.ts';
import { frameWithin } from './frames.ts';
import { Recording } from './recording.ts';
import { TabRecorder } from './tab-recorder.ts';

/** The tab may be taken up by a capture. */
const FRAME_MS = 10_000;

interface OwnRecorder {
  recorder: TabRecorder;
  /** The latest, for its policy. */
  request: ActRequest;
}

const typing = new Map<string, OwnRecorder>();

const typingFrame = async ({ request }: OwnRecorder): Promise<TrailFrame> =>
  request.blackout ? { missing: 'blackout' } : frameWithin(request, { ms: FRAME_MS });

/** Runs an action with its recorder, and answers once its records are stored. A trail that fails is a warning. */
export async function withRecorder(
  request: ActRequest & { session: RecordedSession },
  host: Pick<Peer, 'call'>,
  act: (recorder: TabRecorder) => Promise<Acted>,
): Promise<Acted> {
  const { session, tab } = request;
  const key = `${session.id} ${tab}`;
  const own: OwnRecorder = typing.get(key) ?? {
    request,
    recorder: new TabRecorder(tab, new Recording(session, host), () => typingFrame(own)),
  };
  typing.delete(key);
  own.request = request;
  const { recorder } = own;
  const { leftOut } = recorder.recording;
  // The action has the tab to itself, and either types on or takes that frame.
  recorder.typing?.holdFrame();
  try {
    const acted = await act(recorder);
    await recorder.recording.stored();
    if (recorder.recording.leftOut === leftOut) return acted;
    const warning = `This was done, but the audit trail did not get it. ${recorder.recording.fault ?? ''}`;
    return { ...acted, warnings: [...acted.warnings, warning.trim()] };
  } finally {
    recorder.typing?.waitForQuiet();
    if (recorder.typing) typing.set(key, own);
  }
}

/** Ends a session's typing in all tabs. With `instead`, no frame is taken. */
export async function endTyping(session: number, instead: TrailFrame | undefined): Promise<void> {
  const ending = [...typing].filter(([, { recorder }]) => recorder.recording.session.id === session);
  for (const [key, own] of ending) {
    typing.delete(key);
    void own.recorder.endTyping(async () => instead ?? typingFrame(own));
  }
  await Promise.all(ending.map(([, { recorder }]) => recorder.recording.stored()));
}
