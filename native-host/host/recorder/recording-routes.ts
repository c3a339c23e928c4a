// The host's end of the extension's stream of records: it applies the user's rules, redacts and stores.
import type { RecordedSession } from '../../../protocol/calls/act.ts';
import { type RecordedEvent, recordingCalls } from '../../../protocol/calls/recording.ts';
import { hasAllSites, isOnSite } from '../../../protocol/model/sites.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { storedText, storedValues } from '../../redact/typed-values.ts';
import { withdrawEvent } from '../../trail/erase.ts';
import { setLiveSessions } from '../../trail/live-sessions.ts';
import { amendEvent, attachFrame, updateInputValues } from '../../trail/store.ts';
import { type NewRecord, type Recorder, storedElement, storedRow } from './recorder.ts';
import { markSent, readFilePiece } from './send-action.ts';

interface RecordingParts {
  recorderOf: (session: RecordedSession) => Recorder;
  /** The user's rules of this moment. The extension's copy can be older. */
  rules: () => Promise<{ enabled: boolean; policy: { blockedHosts: string[] } }>;
}

function detailsOf(event: RecordedEvent, { source }: RecordedSession): NewRecord['details'] {
  const { eventType, coordinates, actionId, checked } = event;
  const key = eventType === 'script' ? storedText(event.key ?? '') : event.key;
  if (eventType === 'page_read') return { actionType: eventType };
  const tool = event.scripted ? 'script' : undefined;
  const result = `${eventType}_result`;
  if (eventType === 'input' || eventType === 'key') return { actionType: result, inputValue: key, checked, tool };
  if (eventType === 'upload') return { actionType: result, files: event.files, tool };
  const to = event.to && {
    element: event.to.control && storedElement(event.to.control),
    coordinates: event.to.coordinates,
  };
  if (actionId !== undefined) return { actionType: result, coordinates, to, actionId, inputValue: key, tool };
  return {
    actionType: eventType,
    coordinates,
    to,
    inputValue: key,
    earliestFrame: source === 'watched' || undefined,
    tool,
  };
}

export function recordingRoutes({ recorderOf, rules }: RecordingParts): Routes {
  return routes(recordingCalls, {
    markSent,
    readFilePiece,
    setRecordings: ({ sessions }) => setLiveSessions('watched', sessions),

    async addRecord({ session, tab, event }) {
      const { at, origin = '', eventType, control, tool = 'record', actionId } = event;
      const { enabled, policy } = await rules();
      const isBlocked = [event.page.url, origin].some((url) => isOnSite(url, policy.blockedHosts));
      if (!enabled || (isBlocked && actionId === undefined)) return null;
      // A click that led to a blocked site keeps its pair, and no name of that site.
      const page = isBlocked ? { url: '', title: '' } : event.page;
      const record = { tool, tab, at, page, eventType, control, details: detailsOf(event, session) };
      return recorderOf(session).store(record, eventType === 'page_read' ? undefined : 'due');
    },

    async addDialog({ session, dialog: { type, message }, unanswered, ...where }) {
      if (!(await rules()).enabled) return;
      const dialog = { type, message: storedText(message), accepted: false, unanswered };
      const details = { actionType: 'dialog_result', dialog };
      await recorderOf(session).store({ ...where, tool: 'session_end', eventType: 'dialog', details }, 'DIALOG_OPEN');
    },

    amendRecord: ({ id, amendment: { control, coordinates = null, cutShort } }) =>
      amendEvent(id, {
        element: control ? storedElement(control) : null,
        row: storedRow(control),
        coordinates,
        cutShort,
      }),

    withdrawRecord: ({ id }) => withdrawEvent(id),

    async addFrame({ session, id, frame }) {
      if ('missing' in frame) return attachFrame(id, frame.missing);
      const { enabled, policy } = await rules();
      const allowed = enabled && hasAllSites(frame.checked, policy.blockedHosts);
      const png = allowed ? Buffer.from(frame.png, 'base64') : 'BLOCKED_BY_USER';
      if (frame.takenAt) await amendEvent(id, { frameTakenAt: new Date(frame.takenAt).toISOString() });
      if (frame.late) await amendEvent(id, { lateFrame: true });
      await attachFrame(id, recorderOf(session).noFrames ?? png);
    },

    async setValues({ runs, left }) {
      const texts = storedValues(
        runs.flatMap(({ values }) => values),
        left,
      );
      for (const { id, values } of runs) await updateInputValues(id, texts.splice(0, values.length));
    },
  });
}
