// page_dialog: answers a tab's dialog, and then waits for what follows as after any action.
import type { Acted } from '../../../protocol/calls/act.ts';
import { type DialogAnswer, dialogCalls } from '../../../protocol/calls/page-events.ts';
import { recordingCalls } from '../../../protocol/calls/recording.ts';
import { caller, routes } from '../../../protocol/rpc/contract.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Peer, Routes } from '../../../protocol/rpc/peer.ts';
import { SIDE_ANSWER_MS } from '../../messages/page-calls.ts';
import { frameOnceDrawn, missing } from '../capture/trail-frames.ts';
import { type Job, runJob } from '../job/job.ts';
import { retryInPage } from '../job/retry.ts';
import { loadOutcome } from '../navigation/load-outcome.ts';
import { followUp } from '../read/follow-up.ts';
import { ActionEffects } from '../settle/action-effects.ts';
import { infoIfOpen } from '../tab-info.ts';

const alreadyClosed = (): TabshotError =>
  new TabshotError('PAGE_CHANGED', 'The dialog has closed meanwhile: the user may have answered it. Look at the page.');

async function answerDialog(job: Job, request: DialogAnswer, host: Pick<Peer, 'call'>): Promise<Acted> {
  const { accept, text, record, look } = request;
  const { tab, browserTab: before, signal } = job;
  const { dialog } = tab;
  if (dialog?.id !== request.dialog || !dialog.answer) throw alreadyClosed();
  const effects = new ActionEffects(job);
  const since = Date.now();
  job.ended.addEventListener('abort', tab.work.begin('effects'));
  await dialog.answer({ accept, text }).catch(() => Promise.reject(alreadyClosed()));
  const hasLeft = (): boolean => tab.closed.aborted || tab.navigation.since(since).leavingFrames.length > 0;
  if (dialog.type === 'beforeunload' && accept) await tab.until(hasLeft, SIDE_ANSWER_MS, signal);
  // The next dialog, or a tab that has closed, ends this wait and is why there is no frame.
  const frame = await retryInPage(job, async () => {
    await effects.settle(since);
    await effects.arrival(since, look !== undefined);
    return record && frameOnceDrawn(job);
  }).catch(missing);
  if (record && frame) {
    await caller(recordingCalls, host)
      .addFrame({ session: record.session, id: record.id, frame })
      .catch(ignoring('the record then says that its frame is missing'));
  }
  const newTabs = (await Promise.all(tab.navigation.since(since).opened.map(infoIfOpen))).flatMap((one) => one ?? []);
  const outcome = await loadOutcome(job, { since, before }, newTabs);
  const page = await infoIfOpen(tab.id);
  // To stay on a page stops the load that would have left it, which is no failure.
  const stays = dialog.type === 'beforeunload' && !accept;
  const warnings = stays || !page ? [] : outcome.warnings;
  return { ...outcome, page, warnings, ...(await followUp(job, request, { hasRested: true })) };
}

export const dialogRoutes = (host: Pick<Peer, 'call'>): Routes =>
  routes(dialogCalls, {
    answerDialog: (request, { signal }) => runJob(request, signal, (job) => answerDialog(job, request, host)),
  });
