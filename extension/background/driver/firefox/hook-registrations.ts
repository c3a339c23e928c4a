// Keeps the hooks registered for a host for just as long as a frame of a session's tab is waiting for a document of it.
import browser from 'webextension-polyfill';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';

export const HOOKS_SCRIPT = '/page-hooks.js';

/** A response that has not become a document in this time is a download or a redirect. */
const START_MS = 3000;

interface Registration {
  ids: string[];
  ready: Promise<unknown>;
  waiting: Set<object>;
}

const registrations = new Map<string, Registration>();

function register(host: string): Registration {
  const [main, own] = [crypto.randomUUID(), crypto.randomUUID()];
  const where = {
    matches: [`*://${host}/*`],
    allFrames: true,
    runAt: 'document_start' as const,
    persistAcrossSessions: false,
  };
  const ready = browser.scripting
    .registerContentScripts([
      { id: main, js: ['/hidden-page-hooks.js'], world: 'MAIN', ...where },
      { id: own, js: [HOOKS_SCRIPT], ...where },
    ])
    .catch(ignoring('the hooks then come after the start'));
  return { ids: [main, own], ready, waiting: new Set() };
}

/** Call `end` once the document has started. `ready` never fails. */
export function registerHooksFor(host: string): { ready: Promise<unknown>; end: () => void } {
  const registration = registrations.get(host) ?? register(host);
  const { ids, ready, waiting } = registration;
  const end = (): void => {
    if (!waiting.delete(end) || waiting.size > 0) return;
    registrations.delete(host);
    ready.then(() => browser.scripting.unregisterContentScripts({ ids })).catch(ignoring('it was not registered'));
  };
  registrations.set(host, registration);
  waiting.add(end);
  setTimeout(end, START_MS);
  return { ready, end };
}
