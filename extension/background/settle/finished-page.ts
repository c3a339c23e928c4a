import type { Subject } from '../../../protocol/calls/capture.ts';
import type { Scope } from '../../../protocol/model/policy.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { type Limits, PICTURE } from './limits.ts';
import { settleViewport } from './look.ts';
import { requestsOf } from './request-events.ts';
import { retryInTab } from './retry.ts';
import { settleTarget } from './target.ts';
import { warnOfRequest } from './warnings.ts';

/**
 * Runs `take`, which must get the tab ready, call `waitUntilFinished` and then take its picture. The warnings of the
 * wait are added to the result. `take` is run again if the page is replaced or the target is missing, unless it has
 * begun to take tiles.
 */
export function withFinishedPage<Shot extends { warnings: string[] }>(
  { subject, ...scope }: Scope & { subject?: Subject },
  signal: AbortSignal,
  take: (connection: TabConnection, waitUntilFinished: () => Promise<void>) => Promise<Shot>,
): Promise<Shot> {
  const deadline = Date.now() + PICTURE.ms;
  let taking = false;
  return retryInTab(scope, { ms: PICTURE.ms, signal, mayRetry: () => !taking }, async (connection) => {
    let warnings: Iterable<string> = [];
    const shot = await take(connection, async () => {
      // Pages that keep sending their visitor on must still be pictured in the end.
      const limits: Limits = Date.now() < deadline - PICTURE.ms / 2 ? PICTURE : { ...PICTURE, ignores: ['leaving'] };
      const inView = await settleViewport(connection, limits, subject?.kind === 'page');
      // What is unfinished beside an element is not in its picture.
      warnings = subject?.kind === 'element' ? await settleTarget(connection, subject.target, deadline) : inView;
      // Tiles go to the host as they are taken, so a capture of them cannot start over.
      taking = subject !== undefined;
    });
    const all = new Set([...warnings, ...shot.warnings]);
    if (requestsOf(scope.tab).during(PICTURE).takeUnanswered()) warnOfRequest(all);
    return { ...shot, warnings: [...all] };
  });
}
