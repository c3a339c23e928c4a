import browser from 'webextension-polyfill';

/** The port that the waker page holds. */
export const WAKER_PORT = 'waker';

/**
 * The host cannot wake a stopped background script, so it must come back by itself. Firefox allows a short alarm.
 * Chrome's come every 30 s at best, so there an offscreen page notices the stop and wakes it at once.
 */
export function stayAwake(): void {
  // Having a listener is what makes the browser start this script for the event.
  browser.runtime.onStartup.addListener(() => {});
  browser.alarms.onAlarm.addListener(() => {});
  void browser.alarms.create('wake', { periodInMinutes: import.meta.env.FIREFOX ? 0.05 : 0.5 });
  if (import.meta.env.FIREFOX) return;
  chrome.offscreen
    .createDocument({
      url: 'waker.html',
      reasons: ['WORKERS'],
      justification: 'Restarts the service worker if it stops.',
    })
    // It outlives the service worker, so it is often there already.
    .catch(() => {});
}
