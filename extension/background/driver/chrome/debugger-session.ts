import { messageOf, TabshotError } from '../../../../protocol/rpc/errors.ts';
import { withDeadline } from '../../../../protocol/rpc/waiting.ts';
import { pageChanged, unresponsive } from '../../../messages/page-calls.ts';

const COMMAND_MS = 7000;
const SHOW_IT = 'Bring the tab to the front, where no debugger is needed';

const REFUSALS: [RegExp, string][] = [
  [
    /different extension/,
    `another extension has a frame in the page. ${SHOW_IT}, or switch that extension off for this site.`,
  ],
  [/policy|restricted/i, `the browser's policy forbids it. ${SHOW_IT}, or use Firefox.`],
  [/Another debugger/, `another debugger is attached. Close DevTools on that tab. ${SHOW_IT} if that does not help.`],
];

function refusal(error: unknown): TabshotError {
  const text = messageOf(error);
  if (/gallery cannot be scripted/.test(text)) {
    return new TabshotError('CAPTURE_UNSUPPORTED', 'The browser keeps extensions out of its store. Use another tab.');
  }
  if (/navigated or closed|Not attached to an active page/.test(text)) return pageChanged();
  const cause = REFUSALS.find(([pattern]) => pattern.test(text))?.[1] ?? `${text.replace(/\.$/, '')}. ${SHOW_IT}.`;
  return new TabshotError('DEBUGGER_UNAVAILABLE', `Chrome refused the debugger: ${cause}`);
}

export interface DebuggerSession {
  send: (method: string, params?: Record<string, unknown>) => Promise<unknown>;
  on: (event: string, listener: (params: unknown) => void) => void;
  detach: () => Promise<void>;
}

export async function attachDebugger(tabId: number, signal: AbortSignal): Promise<DebuggerSession> {
  const target = { tabId };
  const detach = (): Promise<void> => chrome.debugger.detach(target).catch(() => {});
  await chrome.debugger.attach(target, '1.3').catch((error) => Promise.reject(refusal(error)));

  let cancelled = false;
  const onDetach = (from: chrome.debugger.Debuggee, reason: string): void => {
    cancelled ||= from.tabId === tabId && reason === 'canceled_by_user';
  };
  const listeners = new Map<string, (params: unknown) => void>();
  const onEvent = (from: chrome.debugger.Debuggee, event: string, params: unknown): void => {
    if (from.tabId === tabId) listeners.get(event)?.(params);
  };
  chrome.debugger.onDetach.addListener(onDetach);
  chrome.debugger.onEvent.addListener(onEvent);
  return {
    on: (event, listener) => void listeners.set(event, listener),
    send: (method, params) =>
      withDeadline({ ms: COMMAND_MS, late: unresponsive, signal }, () =>
        chrome.debugger.sendCommand(target, method, params).catch((error) => {
          throw refusal(cancelled ? 'the user pressed Cancel on its bar. Ask them before you try again' : error);
        }),
      ),
    detach() {
      chrome.debugger.onDetach.removeListener(onDetach);
      chrome.debugger.onEvent.removeListener(onEvent);
      return detach();
    },
  };
}

/** A tab that Chrome froze to save power runs no script, ours included, until it counts as visible for a moment. */
export async function thaw(tabId: number, signal: AbortSignal): Promise<void> {
  const { send, detach } = await attachDebugger(tabId, signal);
  await send('Emulation.setFocusEmulationEnabled', { enabled: true }).finally(detach);
}

/** Chrome keeps a session attached when the service worker that opened it is stopped. */
export async function detachLeftovers(): Promise<void> {
  const attached = (await chrome.debugger.getTargets()).filter(
    ({ attached, tabId }) => attached && tabId !== undefined,
  );
  await Promise.allSettled(attached.map(({ tabId }) => chrome.debugger.detach({ tabId })));
}
