// One action from start to end:
//  1. find its element (plan.ts), and bring that in reach. A link or a form to a site that is not allowed ends
//     the call here, and the host asks the user. It also ends if the tab has changed its site (admitted-sites.ts);
//  2. all at once: take the pointer's before frame, have the host store the record (action-record.ts), begin to watch
//     the page, and tell the client that the action may be sent;
//  3. send it. The page looks for the target once more as it does, and a refusal takes step 2 back and starts over;
//  4. wait for what follows (after-action.ts). Nothing here starts over, so no action is ever sent twice.
import { type Acted, type ActRequest, TARGET_WAIT_MS } from '../../../protocol/calls/act.ts';
import { recordingCalls } from '../../../protocol/calls/recording.ts';
import { askAbout } from '../../../protocol/model/sites.ts';
import { caller } from '../../../protocol/rpc/contract.ts';
import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import { hasCode, messageOf } from '../../../protocol/rpc/errors.ts';
import type { Peer } from '../../../protocol/rpc/peer.ts';
import { unlessAborted, within } from '../../../protocol/rpc/waiting.ts';
import type { Effect } from '../../messages/input-calls.ts';
import { unresponsive } from '../../messages/page-calls.ts';
import { keepUserInFront } from '../access/keep-front.ts';
import { wasNotSent } from '../driver/input.ts';
import { ActionEffects } from '../settle/action-effects.ts';
import { retryUntilDeadline } from '../settle/retry.ts';
import { holdTab } from '../tabs/hold-tab.ts';
import { bringInReach, freeSpot, type Spot } from '../tabs/locate.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { withRecorder } from '../trail/own-recorders.ts';
import { asOwnWork } from '../trail/own-work.ts';
import type { TabRecorder } from '../trail/tab-recorder.ts';
import { ActionRecord } from './action-record.ts';
import { AdmittedSites } from './admitted-sites.ts';
import { afterAction, type SentAction } from './after-action.ts';
import { fillFields } from './fill-fields.ts';
import { focusDocument } from './frame-focus.ts';
import { watchGestures } from './gestures.ts';
import { type Plan, planOf } from './plan.ts';
import type { Upload } from './plan-upload.ts';

/** A handler that has not returned in this time has opened a dialog, or is stuck. */
const HANDLER_MS = 2500;

const SCRIPT_INPUT = 'So the events came from a script, which a page may ignore.';

interface Attempt extends SentAction {
  markSent: (sent: boolean) => Promise<void>;
}

/** Brings the target in reach, and begins the frames that must show the page from before the action. */
async function prepare({ connection, request, plan, record }: Attempt): Promise<Spot | undefined> {
  const isPointer = ['click', 'hover', 'drag'].includes(request.action.kind);
  // Unless the page must scroll, one frame serves the last action and this one, or all the fields of a call.
  const inReach =
    plan.findSpot && (isPointer || plan.follows)
      ? await freeSpot(connection, plan, plan.findSpot).catch(ignoring('it is brought in reach below'))
      : undefined;
  if (!inReach) await record?.takeOwedFrames();
  else if (plan.follows) record?.shareFrame();
  const spot = inReach ?? (plan.findSpot && (await bringInReach(connection, plan, plan.findSpot)));
  if (connection.policy.allowedHosts) askAbout(await plan.destination?.(spot?.local), connection.policy);
  if (spot && isPointer) record?.beginBeforeFrame();
  return spot;
}

async function send({ connection, plan }: Attempt, spot: Spot | undefined): Promise<Effect> {
  try {
    const effect = await within(connection.input.leadMs + (plan.sendMs ?? HANDLER_MS), plan.send(spot?.local));
    if (effect) return effect;
    throw unresponsive();
  } catch (error) {
    // If the document unloads before it answers, the action is taken to have caused that navigation.
    if (hasCode(error, 'PAGE_CHANGED') && !wasNotSent(error)) return {};
    throw error;
  }
}

async function runAttempt(attempt: Attempt): Promise<Acted> {
  const { connection, request, plan, record, markSent } = attempt;
  const { signal } = connection;
  const takeBack = async (error: unknown): Promise<never> => {
    record?.withdraw();
    await markSent(false).catch(ignoring('the call has ended'));
    throw error;
  };
  const spot = await prepare(attempt);
  const effects = new ActionEffects(connection, plan.link);
  const front = keepUserInFront(connection.tab);
  const stopWatching = (): void => {
    effects.stop();
    front.then((end) => end(), ignoring('the action has failed with it'));
  };
  try {
    const watching = plan.event.eventType !== 'input' && timed('watch the page', effects.watch());
    const isReady = plan.follows === 'in-document';
    const gestures = isReady || watchGestures(connection, plan.link, request.blackout);
    await unlessAborted(Promise.all([record?.store(spot), markSent(true), watching, gestures, front]), signal);
    if (plan.aim && !plan.keepsFocus && !isReady) await focusDocument(connection, plan.link);
    connection.untilDialog.throwIfAborted();
    plan.link.closed.throwIfAborted();
  } catch (error) {
    stopWatching();
    return takeBack(error);
  }
  return asOwnWork({ tab: request.tab, input: false }, async () => {
    const at = Date.now();
    const sending = timed(
      'send the action',
      asOwnWork({ tab: request.tab, input: true }, () => send(attempt, spot)),
    );
    await sending.catch((error) => wasNotSent(error) && takeBack(error));
    return afterAction(attempt, effects, sending, at);
  }).finally(stopWatching);
}

export async function perform(request: ActRequest, signal: AbortSignal, host: Pick<Peer, 'call'>): Promise<Acted> {
  const { action, blackout, call, session } = request;
  const markSent = (sent: boolean): Promise<void> => caller(recordingCalls, host).markSent({ call, sent }, { signal });
  const upload: Upload = {
    readPiece: (piece) => caller(recordingCalls, host).readFilePiece({ ...piece, call }, { signal }),
  };
  const sites = new AdmittedSites(request.tab);
  await sites.note().catch(ignoring('the job says what has become of the tab'));
  const inTab = <T>(work: (connection: TabConnection, refusal?: string) => Promise<T>): Promise<T> =>
    retryUntilDeadline(request, { ms: TARGET_WAIT_MS, signal }, async (connection) => {
      await sites.check([await connection.link()]);
      const refusal = await holdTab(connection.tab, request.policy).catch((error) => {
        if (!hasCode(error, 'DEBUGGER_UNAVAILABLE')) throw error;
        return `${messageOf(error).replace(/\. .*/, '.')} ${SCRIPT_INPUT}`;
      });
      return work(connection, refusal || undefined);
    });
  const run = (recorder?: TabRecorder): Promise<Acted> => {
    const carryOut = async (connection: TabConnection, plan: Plan): Promise<Acted> => {
      const inFrames = [plan.link, plan.endsIn ?? plan.link].filter(({ frameId }) => frameId !== 0);
      if (inFrames.length) await sites.check(inFrames);
      const record = recorder && new ActionRecord(recorder, connection, request, plan);
      // With the first field the call has been sent, whatever becomes of the others.
      return runAttempt({ connection, request, plan, record, markSent: plan.follows ? async () => {} : markSent });
    };
    // A fill checks its own result, so it need not say that its events came from a script.
    if (action.kind === 'fill') return fillFields(action, blackout, { inTab, carryOut }, signal);
    return inTab(async (connection, refusal) => {
      const acted = await carryOut(connection, await planOf(connection, action, { blackout, upload }));
      return refusal ? { ...acted, warnings: [refusal, ...acted.warnings] } : acted;
    });
  };
  return session ? withRecorder({ ...request, session }, host, run) : run();
}
