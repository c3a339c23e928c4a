import * as z from 'zod';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { ERROR_CODES, messageOf, TabshotError } from '../../../../protocol/rpc/errors.ts';
import { withDeadline, within } from '../../../../protocol/rpc/waiting.ts';
import { pageChanged, unresponsive } from '../../../messages/page-calls.ts';
import { TabLocks } from '../../../messages/tab-locks.ts';
import { Attachment, CANCELLED_BY_USER, OTHER_EXTENSION } from '../devtools-attachment/attachment.ts';
import { blockClipboard } from '../devtools-input/clipboard-block.ts';
import { releaseStoredPress } from '../devtools-input/stored-presses.ts';
import { MetricsTurns } from '../devtools-screenshots.ts';
import { dialogIn, onDialog } from '../open-dialogs.ts';
import { expectBar } from './debugger-bar.ts';

const COMMAND_MS = 7000;
/** The browser answers these by itself. Other commands wait for the page, which a dialog stops. */
const NEEDS_NO_PAGE = /^Page\.\w+NavigationHistory$/;
const SHOW_IT = 'Put the tab in front, in a window that nothing covers, where no debugger is needed';

const REFUSALS: [RegExp, string][] = [
  [
    OTHER_EXTENSION,
    `another extension has a frame in the page that cannot be set aside. ${SHOW_IT}, or switch that extension off for this site.`,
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

/** The parameters of `Target.setAutoAttach` that announce the cross-site frames directly in a session's document. */
export const ATTACH_TO_FRAMES = {
  autoAttach: true,
  waitForDebuggerOnStart: false,
  flatten: true,
  filter: [{ type: 'iframe' }],
};

const frameEventSchema = z.object({ sessionId: z.string() });

type Listener = (params: unknown, frameSession?: string) => void;

/** One user's share of the debugger on a tab. Chrome's debugger stays attached until the last share is given up. */
export interface DebuggerSession {
  /** `frameSession` addresses a cross-site frame that `Target.setAutoAttach` has announced. */
  send: (method: string, params?: Record<string, unknown>, frameSession?: string) => Promise<unknown>;
  on: (event: string, listener: Listener) => void;
  /** The sessions of the frames that have been announced, to this share or another. Chrome announces each once. */
  frames: ReadonlySet<string>;
  /** Aborts, with Chrome's reason if it has one, when the debugger is detached. */
  lost: AbortSignal;
  /** Runs `undo` if the debugger stays attached for others, as only detaching undoes commands by itself. */
  detach: (undo?: () => Promise<unknown>) => Promise<void>;
}

interface SharedAttachment {
  attachment: Attachment;
  shares: number;
  turns: MetricsTurns;
}

const attachments = new Map<number, SharedAttachment>();
/** The tabs whose job depends on the debugger. A tab has one job at a time. */
const needed = new Set<number>();

/** Attaching and detaching take turns on each tab. */
const locks = new TabLocks();

/** While a job needs it, the debugger comes back to the tab in front too when Chrome takes it away. */
export function setDebuggerNeeded(tabId: number, isNeeded: boolean): void {
  if (isNeeded) needed.add(tabId);
  else needed.delete(tabId);
}

export function watchDetaching(): void {
  chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
    attachments.get(tabId)?.attachment.noteDetached(reason);
  });
  chrome.debugger.onEvent.addListener(({ tabId = -1 }, event, params) => {
    const frames = attachments.get(tabId)?.attachment.frames;
    if (event === 'Target.attachedToTarget') frames?.add(frameEventSchema.parse(params).sessionId);
    if (event === 'Target.detachedFromTarget') frames?.delete(frameEventSchema.parse(params).sessionId);
  });
}

export function onBarCancelled(listener: () => void): void {
  chrome.debugger.onDetach.addListener((_tab, reason) => reason === CANCELLED_BY_USER && listener());
}

async function attach(tabId: number): Promise<SharedAttachment> {
  const attachment = new Attachment(tabId, () => needed.has(tabId));
  const shared = { attachment, shares: 0, turns: new MetricsTurns() };
  attachment.lost.addEventListener('abort', expectBar());
  const attaching = attachment.attach();
  await Promise.all([attaching, blockClipboard(tabId, attachment.lost)]).catch(async (error) => {
    await attaching.catch(ignoring('the debugger is not attached'));
    await attachment.detach();
    throw refusal(error);
  });
  attachments.set(tabId, shared);
  attachment.lost.addEventListener('abort', () => attachments.delete(tabId));
  return shared;
}

async function takeShare(tabId: number): Promise<SharedAttachment> {
  await attachments.get(tabId)?.attachment.returning;
  const shared = attachments.get(tabId) ?? (await attach(tabId));
  shared.shares++;
  return shared;
}

function unlessDialog(tabId: number, command: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const stop = onDialog(tabId, () => reject(new TabshotError('DIALOG_OPEN', ERROR_CODES.DIALOG_OPEN)));
    command.then(resolve, reject).finally(stop);
  });
}

export async function attachDebugger(tabId: number, signal?: AbortSignal): Promise<DebuggerSession> {
  const shared = await locks.run(tabId, () => takeShare(tabId));
  const { attachment } = shared;
  const { lost } = attachment;
  const listeners = new Map<string, Listener[]>();
  const onEvent = (from: chrome.debugger.DebuggerSession, event: string, params: unknown): void => {
    if (from.tabId === tabId) for (const listener of listeners.get(event) ?? []) listener(params, from.sessionId);
  };
  const stopListening = (): void => {
    chrome.debugger.onEvent.removeListener(onEvent);
    lost.removeEventListener('abort', stopListening);
  };
  chrome.debugger.onEvent.addListener(onEvent);
  lost.addEventListener('abort', stopListening);
  let leaving = false;
  return {
    lost,
    frames: attachment.frames,
    on: (event, listener) => void listeners.set(event, [...(listeners.get(event) ?? []), listener]),
    send: (method, params, sessionId) =>
      // A job that was cancelled must still be able to undo its commands.
      withDeadline({ ms: COMMAND_MS, late: unresponsive, signal: leaving ? undefined : signal }, async () => {
        const sendNow = (): Promise<unknown> => attachment.send(method, params, sessionId);
        const command = shared.turns.run(method, sendNow).catch((error) => {
          const cancelled = lost.reason === CANCELLED_BY_USER;
          throw refusal(cancelled ? 'the user pressed Cancel on its bar. Ask them before you try again' : error);
        });
        if (leaving && dialogIn(tabId)) return void command.catch(ignoring('the undo waits for the dialog to close'));
        return NEEDS_NO_PAGE.test(method) ? command : unlessDialog(tabId, command);
      }),
    detach: (undo) =>
      locks.run(tabId, async () => {
        leaving = true;
        stopListening();
        if (lost.aborted) return;
        if (--shared.shares > 0) return void (await undo?.().catch(ignoring('the tab is closing or stuck')));
        await attachment.detach();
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
    const send = (method: string, params?: Record<string, unknown>): Promise<unknown> =>
      chrome.debugger.sendCommand({ tabId }, method, params);
    if (!(await chrome.tabs.get(tabId)).active)
      await send('Page.handleJavaScriptDialog', { accept: false }).catch(ignoring('the tab shows no dialog'));
    // A button that is down, and an emulated size, would outlast the debugger.
    await within(
      COMMAND_MS,
      Promise.allSettled([releaseStoredPress(tabId, send), send('Emulation.clearDeviceMetricsOverride')]),
    );
    await chrome.debugger.detach({ tabId });
  };
  await Promise.allSettled(attached.map(({ tabId = -1 }) => locks.run(tabId, () => release(tabId))));
}
