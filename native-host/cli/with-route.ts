import { Route, type StartOptions } from '../client/route.ts';
import { sessionStart } from '../tools/sessions.ts';

/** Connects for one command, outside any session. Ctrl-C aborts the signal, so the command can tidy up. */
export async function withRoute<T>(
  options: StartOptions,
  work: (route: Route, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const route = new Route();
  const interrupted = new AbortController();
  const interrupt = (): void => interrupted.abort();
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    await route.call(sessionStart, { input: options, image: 'none' }, { signal: interrupted.signal });
    return await work(route, interrupted.signal);
  } finally {
    await route.end();
  }
}
