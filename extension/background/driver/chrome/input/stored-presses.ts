// A service worker that stops during a drag leaves the button down, and its debugger attached. So each press is stored,
// and the next worker calls the drag off.
import browser from 'webextension-polyfill';
import { pointSchema } from '../../../../../protocol/calls/act.ts';
import type { Point } from '../../../../../protocol/model/geometry.ts';
import { ignoring } from '../../../../../protocol/rpc/debug-log.ts';
import type { Commands } from './commands.ts';
import { cancelNativeDrag, releaseWhereItBegan } from './mouse.ts';

const keyOf = (tabId: number): string => `buttonDown:${tabId}`;

export function storePress(tabId: number, at: Point | undefined): void {
  const { session } = browser.storage;
  (at ? session.set({ [keyOf(tabId)]: at }) : session.remove(keyOf(tabId))).catch(
    ignoring('the drag needs none of it'),
  );
}

export async function releaseStoredPress(tabId: number, send: Commands['send']): Promise<void> {
  const key = keyOf(tabId);
  const at = pointSchema.safeParse((await browser.storage.session.get(key))[key]).data;
  if (!at) return;
  storePress(tabId, undefined);
  await Promise.all([cancelNativeDrag(send, at), releaseWhereItBegan(send, at)]);
}
