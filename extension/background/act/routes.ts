import { actCalls, TARGET_WAIT_MS } from '../../../protocol/calls/act.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import { hasCode, TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Peer, Routes } from '../../../protocol/rpc/peer.ts';
import { onLatestPage, settleForReading } from '../settle/look.ts';
import { retryUntilDeadline } from '../settle/retry.ts';
import { withEarlyScripts } from '../tabs/early-scripts.ts';
import { findAll } from '../tabs/find-target.ts';
import { findOne, rendered, scrollingDocument, scrollTo } from '../tabs/locate.ts';
import type { TabConnection } from '../tabs/tab-connection.ts';
import { infoOf } from '../tabs/tabs.ts';
import { completeRecords } from '../trail/own-recorders.ts';
import { perform } from './perform.ts';
import { snapshot } from './snapshot.ts';

const targetDeadline = (signal: AbortSignal): { ms: number; signal: AbortSignal } => ({ ms: TARGET_WAIT_MS, signal });

async function count(connection: TabConnection, target: Target): Promise<number> {
  const { length } = await findAll(connection, target);
  return target.nth === undefined ? length : Number(target.nth < length);
}

export const actRoutes = (host: Pick<Peer, 'call'>): Routes =>
  routes(actCalls, {
    act: (request, { signal }) =>
      withEarlyScripts({ policy: request.policy, tab: () => request.tab }, () => perform(request, signal, host)),

    completeRecords: ({ session, noFrames }) => completeRecords(session, noFrames && { missing: noFrames }),

    snapshot: ({ target, maxChars, ...scope }, { signal }) =>
      onLatestPage(scope, signal, async () => {
        const unfinished = await settleForReading(scope, signal);
        return retryUntilDeadline(scope, targetDeadline(signal), async (connection) => ({
          ...(await snapshot(connection, maxChars, target && (await findOne(connection, target)))),
          page: infoOf(connection.tab),
          warnings: [...unfinished, ...(await connection.withheldFramesWarnings())],
        }));
      }),

    scrollToTarget: ({ target, ...scope }, { signal }) =>
      retryUntilDeadline(scope, targetDeadline(signal), async (connection) => {
        await scrollTo(connection, await findOne(connection, target));
        return (await scrollingDocument(connection)).call('scrollPage', null);
      }),

    scrollToPoint: ({ to, ...scope }, { signal }) =>
      retryUntilDeadline(scope, targetDeadline(signal), async (connection) => {
        const position = await (await scrollingDocument(connection)).call('scrollPage', to);
        await rendered(await connection.link());
        return position;
      }),

    count: ({ target, ...scope }, { signal }) =>
      retryUntilDeadline(scope, targetDeadline(signal), async (connection) => ({
        count: await count(connection, target),
        warnings: await connection.withheldFramesWarnings(),
      })),

    async waitFor({ target, visible, ms, ...scope }, { signal }) {
      const notYet = new TabshotError('TARGET_NOT_FOUND', 'The target is not as it should be yet.');
      let warnings: string[] = [];
      await retryUntilDeadline(scope, { ms, signal }, async (connection) => {
        warnings = await connection.withheldFramesWarnings();
        if ((await count(connection, target)) > 0 !== visible) throw notYet;
      }).catch((error) => {
        if (!hasCode(error, 'TARGET_NOT_FOUND') && !hasCode(error, 'PAGE_CHANGED')) throw error;
        const state = visible ? 'appear' : 'go away';
        const late = `The target did not ${state} in ${ms} ms. Look at the page, or wait again.`;
        throw new TabshotError('TIMEOUT', [late, ...warnings].join(' '));
      });
      return warnings;
    },
  });
