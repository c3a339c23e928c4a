// Notices the user's own clicks and keys in a driven tab. tabshot's real input looks the same, but for its time.
import browser, { type Runtime } from 'webextension-polyfill';
import * as z from 'zod';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';

const MESSAGE = 'user-input';
const report = z.tuple([z.literal(MESSAGE), z.number()]);

/** Runs in the page's isolated world, which its own scripts cannot reach. */
function reportInput(message: string): void {
  if (Reflect.has(globalThis, message)) return;
  Reflect.set(globalThis, message, true);
  for (const type of ['pointerdown', 'keydown']) {
    // The listener outlives an extension that is reloaded, which then has no id.
    addEventListener(
      type,
      (event) => event.isTrusted && chrome.runtime?.id && chrome.runtime.sendMessage([message, Date.now()]),
      true,
    );
  }
}

/** Listens in one frame's document. It tells only when there was input, and nothing of the page. */
export function listenForUser(tabId: number, frameId: number): void {
  const target = { tabId, frameIds: [frameId] };
  browser.scripting
    .executeScript({ target, injectImmediately: true, func: reportInput, args: [MESSAGE] })
    .catch(ignoring('a page that extensions cannot reach is left by its address bar'));
}

export function onUserInput(listener: (tab: number, at: number) => void): void {
  browser.runtime.onMessage.addListener((message: unknown, { tab }: Runtime.MessageSender): undefined => {
    const at = report.safeParse(message).data?.[1];
    if (at !== undefined && tab?.id !== undefined) listener(tab.id, at);
  });
}
