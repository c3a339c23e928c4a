import browser from 'webextension-polyfill';
import type { BrowserState, Greeting } from '../../../protocol/calls/host.ts';
import { PROTOCOL_VERSION } from '../../../protocol/model/identity.ts';
import { driver } from '../current-driver.ts';

/** A random mark that is made once and lasts as long as the storage area does. */
async function markIn(area: 'local' | 'session', length: number): Promise<string> {
  const { mark } = await browser.storage[area].get('mark');
  if (typeof mark === 'string') return mark;
  const made = crypto.randomUUID().slice(0, length);
  await browser.storage[area].set({ mark: made });
  return made;
}

export async function readState(): Promise<BrowserState> {
  const [{ paused, focusedAt }, allSites] = await Promise.all([
    browser.storage.local.get(['paused', 'focusedAt']),
    browser.permissions.contains({ origins: ['<all_urls>'] }),
  ]);
  return { paused: paused === true, allSites, focusedAt: typeof focusedAt === 'number' ? focusedAt : 0 };
}

/** Keeps a pause until a host takes it over. Version 0.1.0 kept its own pause under the same key. */
export function holdPause(paused: boolean): Promise<void> {
  return browser.storage.local.set({ paused });
}

export function onStateChange(listener: () => void): void {
  browser.storage.local.onChanged.addListener(listener);
  browser.permissions.onAdded.addListener(listener);
  browser.permissions.onRemoved.addListener(listener);
}

/** Notes when the user turns to this browser, which decides among several. */
export function trackFocus(): void {
  const note = (): Promise<void> => browser.storage.local.set({ focusedAt: Date.now() });
  browser.windows.onFocusChanged.addListener((id) => {
    if (id !== browser.windows.WINDOW_ID_NONE) void note();
  });
  void browser.windows.getAll().then((windows) => (windows.some(({ focused }) => focused) ? note() : undefined));
}

export async function greeting(): Promise<Greeting> {
  const [{ name, version }, profile, run, state] = await Promise.all([
    driver.product(),
    markIn('local', 6),
    markIn('session', 36),
    readState(),
  ]);
  return {
    extension: { version: browser.runtime.getManifest().version, protocol: PROTOCOL_VERSION },
    browser: { id: `${name}-${profile}`, name, version },
    run,
    state,
  };
}
