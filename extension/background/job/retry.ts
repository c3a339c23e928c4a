import { TARGET_WAIT_MS } from '../../../protocol/calls/act.ts';
import type { Scope } from '../../../protocol/model/policy.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { type ErrorCode, hasCode, LastingError } from '../../../protocol/rpc/errors.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { type Job, runJob } from './job.ts';

/** Each try may search the whole page. */
const BETWEEN_TRIES_MS = 100;
/** What a page that is still loading or drawing itself can put right. */
const PASSING: ErrorCode[] = ['TARGET_NOT_FOUND', 'TARGET_NOT_ACTIONABLE', 'PAGE_CHANGED'];

/** What is waited for may need a frame or a timer, which a hidden page does not get. */
async function letPageGoOn(job: Job): Promise<void> {
  const top = await job.currentDocument();
  if (top.atStart.hidden && (await job.driver.canRender())) await job.driver.render();
  await top.call('letPageGoOn', null);
}

/** Tries `attempt` on the tab's page, whichever that is by then, until it works or `ms` have passed. */
export async function retryInPage<T>(
  job: Job,
  attempt: () => Promise<T>,
  { ms = TARGET_WAIT_MS, mayRetry = (): boolean => true } = {},
): Promise<T> {
  const deadline = performance.now() + ms;
  for (;;) {
    try {
      return await job.inPage(attempt);
    } catch (error) {
      const mayPass = !(error instanceof LastingError) && PASSING.some((code) => hasCode(error, code));
      if (performance.now() >= deadline || !mayRetry() || !mayPass) throw error;
      if (!hasCode(error, 'PAGE_CHANGED')) await letPageGoOn(job).catch(ignoring('the next try finds out why'));
    }
    job.closeDocuments();
    await sleep(BETWEEN_TRIES_MS, job.signal);
  }
}

/** A whole job that is one such attempt. */
export const runInPage = <T>(scope: Scope, signal: AbortSignal, attempt: (job: Job) => Promise<T>): Promise<T> =>
  runJob(scope, signal, (job) => retryInPage(job, () => attempt(job)));
