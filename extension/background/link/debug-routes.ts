import { debugCalls } from '../../../protocol/calls/debug.ts';
import { routes } from '../../../protocol/rpc/contract.ts';
import { logTo } from '../../../protocol/rpc/debug-log.ts';

export const debugRoutes = routes(debugCalls, {
  followDebugLog: (_nothing, { note, signal }) =>
    new Promise<void>((resolve) => {
      logTo(note);
      signal.addEventListener('abort', () => {
        logTo(undefined);
        resolve();
      });
    }),
});
