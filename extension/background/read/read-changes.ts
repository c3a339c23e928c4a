// What a call that changes a tab reads of it in the end. The host makes `changes` and `errors` of that.
import type { DocumentReading, PageReading, ReadRequest } from '../../../protocol/calls/changes.ts';
import { isLoopback } from '../../../protocol/model/sites.ts';
import { ignoring, timed } from '../../../protocol/rpc/debug-log.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import { SIDE_ANSWER_MS } from '../../messages/page-calls.ts';
import { withOriginalPlaces } from '../console/map-stacks.ts';
import { readEntries } from '../console/routes.ts';
import { documentsInView } from '../job/frame-tree.ts';
import type { Job } from '../job/job.ts';
import { GLANCE } from '../settle/limits.ts';
import { settleForReading } from '../settle/viewport.ts';
import { infoOf } from '../tab-info.ts';

async function readDocuments(job: Job, { knownDocuments }: ReadRequest): Promise<DocumentReading[]> {
  const [top, frames] = await Promise.all([job.document(), job.frames()]);
  async function readFrames(): Promise<DocumentReading[]> {
    const [, ...inView] = await documentsInView(job, top);
    const reading = inView.map((frame) =>
      frame
        .call('readChanges', knownDocuments, { ms: SIDE_ANSWER_MS })
        .catch(ignoring('the frame has gone or is stuck')),
    );
    return (await Promise.all(reading)).flatMap((read) => read ?? []);
  }
  const own = await top.call('readChanges', knownDocuments);
  return [own, ...((frames.length > 1 && (await within(SIDE_ANSWER_MS, readFrames()))) || [])];
}

async function readErrors(job: Job, after: number): Promise<Pick<PageReading, 'errors' | 'errorsAfter'>> {
  const none = { entries: [], newestAt: after };
  // Chrome's console is worth no debugging bar in the user's tab.
  const reading =
    job.driver.via === 'visible'
      ? none
      : readEntries(job, { level: 'error', after }).catch(ignoring('the debugger is refused'));
  const log = await within(
    SIDE_ANSWER_MS,
    Promise.resolve(reading).then((read) => read ?? none),
  );
  // An action's answer waits only for the maps of a developer's own files.
  const isOwn = (script: string): boolean => isLoopback(script) && !script.includes('/node_modules/');
  const errors = await withOriginalPlaces(log?.entries ?? [], job, isOwn);
  return { errors, errorsAfter: log && (log.newestAt ?? after) };
}

/** It fails only when the call is cancelled. `hasRested` says that the job has waited for the page already. */
export async function readAfter(
  job: Job,
  request: ReadRequest | undefined,
  { hasRested }: { hasRested: boolean },
): Promise<PageReading | undefined> {
  const { tab } = job;
  if (!request || tab.dialog || tab.closed.aborted || (await tab.awaitsNextPage())) return undefined;
  try {
    const isUnfinished = !hasRested && (await settleForReading(job, GLANCE)).length > 0;
    return await job.inPage(async () => {
      const [documents, errors] = await Promise.all([
        timed('read the changes', readDocuments(job, request)).catch(
          ignoring('the answer says that the page was not read'),
        ),
        timed('read the errors', readErrors(job, request.errorsAfter)),
      ]);
      await job.enforcePolicy();
      return { page: infoOf(job.browserTab), documents, isUnfinished, ...errors };
    });
  } catch (error) {
    job.signal.throwIfAborted();
    // No `changes` would mean that nothing has changed.
    if (hasCode(error, 'PAGE_UNRESPONSIVE') || hasCode(error, 'PAGE_CHANGED'))
      return { page: infoOf(job.browserTab), isUnfinished: false, errors: [], errorsAfter: request.errorsAfter };
    return ignoring('the page may not be read, or is no web page')(error);
  }
}
