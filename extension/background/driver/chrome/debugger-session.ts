import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { messageOf, TabshotError } from '../../../../protocol/rpc/errors.ts';
import { withDeadline, within } from '../../../../protocol/rpc/waiting.ts';
import { pageChanged, unresponsive } from '../../../messages/page-calls.ts';
import { expectBar } from './debugger-bar.ts';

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

/** One user's share of the debugger on a tab. Chrome's debugger stays attached until the last share is given up. */
export interface DebuggerSession {
  /** `frameSession` addresses a cross-site frame that `Target.setAutoAttach` has announced. */
  send: (method: string, params?: Record<string, unknown>, frameSession?: string) => Promise<unknown>;
  on: (event: string, listener: (params: unknown) => void) => void;
  /** Aborts, with Chrome's reason if it has one, when the debugger is detached. */
  lost: AbortSignal;
  /** Runs `undo` if the debugger stays attached for others, as only detaching undoes commands by itself. */
  detach: (undo?: () => Promise<unknown>) => Promise<void>;
}

interface Attachment {
  shares: number;
  lost: AbortController;
}

export const CANCELLED_BY_USER = 'canceled_by_user';

const attachments = new Map<number, Attachment>();

/** Attaching and detaching take turns on each tab. */
const inTurn = <T>(tabId: number, work: () => Promise<T>): Promise<T> =>
  navigator.locks.request(`debugger:${tabId}`, work);

export function watchDetaching(): void {
  chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
    attachments.get(tabId)?.lost.abort(reason);
    attachments.delete(tabId);
  });
}

async function attach(tabId: number): Promise<Attachment> {
  const attachment = { shares: 0, lost: new AbortController() };
  attachment.lost.signal.addEventListener('abort', expectBar());
  await chrome.debugger.attach({ tabId }, '1.3').catch((error) => {
    attachment.lost.abort();
    throw refusal(error);
  });
  attachments.set(tabId, attachment);
  return attachment;
}

async function takeShare(tabId: number): Promise<Attachment> {
  const attachment = attachments.get(tabId) ?? (await attach(tabId));
  attachment.shares++;
  return attachment;
}

export async function attachDebugger(tabId: number, signal?: AbortSignal): Promise<DebuggerSession> {
  const attachment = await inTurn(tabId, () => takeShare(tabId));
  const lost = attachment.lost.signal;
  const listeners = new Map<string, (params: unknown) => void>();
  const onEvent = (from: chrome.debugger.Debuggee, event: string, params: unknown): void => {
    if (from.tabId === tabId) listeners.get(event)?.(params);
  };
  chrome.debugger.onEvent.addListener(onEvent);
  let leaving = false;
  return {
    lost,
    on: (event, listener) => void listeners.set(event, listener),
    send: (method, params, sessionId) =>
      // A job that was cancelled must still be able to undo its commands.
      withDeadline({ ms: COMMAND_MS, late: unresponsive, signal: leaving ? undefined : signal }, () =>
        chrome.debugger.sendCommand({ tabId, sessionId }, method, params).catch((error) => {
          const cancelled = lost.reason === CANCELLED_BY_USER;
          throw refusal(cancelled ? 'the user pressed Cancel on its bar. Ask them before you try again' : error);
        }),
      ),
    detach: (undo) =>
      inTurn(tabId, async () => {
        leaving = true;
        chrome.debugger.onEvent.removeListener(onEvent);
        if (lost.aborted) return;
        if (--attachment.shares > 0) return void (await undo?.().catch(ignoring('the tab is closing or stuck')));
        attachments.delete(tabId);
        attachment.lost.abort();
        await chrome.debugger.detach({ tabId }).catch(ignoring('the tab has closed'));
      }),
  };
}

/** A tab that Chrome froze to save power runs no script, ours included, until it counts as visible for a moment. */
export async function thaw(tabId: number, signal: AbortSignal): Promise<void> {
  const { send, detach } = await attachDebugger(tabId, signal);
  await send('Emulation.setFocusEmulationEnabled', { enabled: true }).finally(() =>
    detach(() => send('Emulation.setFocusEmulationEnabled', { enabled: false })),
  );
}

/** Chrome keeps a session attached when the service worker that opened it is stopped. */
export async function detachLeftovers(): Promise<void> {
  const attached = (await chrome.debugger.getTargets()).filter(
    ({ attached, tabId }) => attached && tabId !== undefined,
  );
  const release = async (tabId: number): Promise<void> => {
    if (attachments.has(tabId)) return;
    // An emulated size would outlast the debugger.
    await within(COMMAND_MS, chrome.debugger.sendCommand({ tabId }, 'Emulation.clearDeviceMetricsOverride'));
    await chrome.debugger.detach({ tabId });
  };
  await Promise.allSettled(attached.map(({ tabId = -1 }) => inTurn(tabId, () => release(tabId))));
}
