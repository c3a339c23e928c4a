import { causeCalls } from '../../../protocol/calls/causes.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { runInPage } from '../job/retry.ts';
import { infoOf } from '../tab-info.ts';
import { inspect } from './inspect.ts';
import { readRequests } from './read-requests.ts';

export const causeRoutes: Routes = routes(causeCalls, {
  readRequests: ({ id, ...scope }, { signal }) => runInPage(scope, signal, (job) => readRequests(job, id)),
  inspect: ({ at, properties, ...scope }, { signal }) =>
    runInPage(scope, signal, async (job) => ({
      ...(await inspect(job, at, properties)),
      page: infoOf(job.browserTab),
    })),
});
