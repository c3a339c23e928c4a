// Keeps the hooks registered for a host for just as long as a frame of a session's tab is waiting for a document of it.
import browser from 'webextension-polyfill';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';

export const HOOKS_SCRIPT = '/page-hooks.js';

/** A response that has not become a document in this time is a download or a redirect. */
const START_MS = 3000;

const registrations = new Map<string, { id: string; ready: Promise<unknown> }>();
/** By tab and frame. */
const waiting = new Map<string, { host: string; timer: ReturnType<typeof setTimeout> }>();

function register(host: string): Promise<unknown> {
  const id = crypto.randomUUID();
  const where = {
    matches: [`*://${host}/*`],
    allFrames: true,
    runAt: 'document_start' as const,
    persistAcrossSessions: false,
  };
  const ready = browser.scripting
    .registerContentScripts([
      { id: `${id}-main`, js: ['/hidden-page-hooks.js'], world: 'MAIN', ...where },
      { id, js: [HOOKS_SCRIPT], ...where },
    ])
    .catch(ignoring('the hooks then come after the start'));
  registrations.set(host, { id, ready });
  return ready;
}

function dropUnneeded(): void {
  for (const [host, { id, ready }] of registrations) {
    if ([...waiting.values()].some((frame) => frame.host === host)) continue;
    registrations.delete(host);
    ready
      .then(() => browser.scripting.unregisterContentScripts({ ids: [id, `${id}-main`] }))
      .catch(ignoring('it was not registered'));
  }
}

export async function registerFor(tab: number, frameId: number, host: string): Promise<void> {
  const key = `${tab} ${frameId}`;
  clearTimeout(waiting.get(key)?.timer);
  waiting.set(key, { host, timer: setTimeout(() => endRegistration(tab, frameId), START_MS) });
  dropUnneeded();
  await (registrations.get(host)?.ready ?? register(host));
}

export function endRegistration(tab: number, frameId: number): void {
  const key = `${tab} ${frameId}`;
  clearTimeout(waiting.get(key)?.timer);
  waiting.delete(key);
  dropUnneeded();
}
