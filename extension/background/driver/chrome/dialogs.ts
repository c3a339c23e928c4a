// Chrome reports a dialog, and lets it be answered, only to a debugger that was attached before it opened and has
// stayed attached since. So every attachment listens, and an open dialog takes a share of it.
import browser from 'webextension-polyfill';
import * as z from 'zod';
import { dialogTypeSchema } from '../../../../protocol/model/dialog.ts';
import type { Policy } from '../../../../protocol/model/policy.ts';
import { ignoring } from '../../../../protocol/rpc/debug-log.ts';
import { within } from '../../../../protocol/rpc/waiting.ts';
import type { Tab } from '../driver.ts';
import { type DialogReply, reportDialog } from '../open-dialogs.ts';
import { attachDebugger, type DebuggerSession } from './debugger-session.ts';
import { heldTab } from './held-tabs.ts';

const NEXT_DIALOG_MS = 3000;
/** A page that is stuck must not hold up the call that leaves it. */
const ANSWER_MS = 1000;

const openingSchema = z.object({
  url: z.string(),
  type: dialogTypeSchema,
  message: z.string(),
  defaultPrompt: z.string().default(''),
});

/** For each tab, what ends the following of its dialog. */
const closers = new Map<number, () => void>();
/** The shares that wait for a dialog which may yet come. */
const lingering = new Map<
  number,
  { share: Promise<DebuggerSession | undefined>; timer: ReturnType<typeof setTimeout> }
>();
/** The session that has used each tab last. When it ends, the debugger leaves, whatever dialog is open. */
const sessions = new Map<number, number>();

export function noteSession(tabId: number, { session }: Policy): void {
  if (session) sessions.set(tabId, session.id);
}

/** Keeps a share for a dialog that follows a load or another dialog: for a moment, and no longer than the next job. */
export function linger(tabId: number, share: Promise<DebuggerSession | undefined>): void {
  void endLingering(tabId);
  lingering.set(tabId, { share, timer: setTimeout(() => void endLingering(tabId), NEXT_DIALOG_MS) });
}

export async function endLingering(tabId: number): Promise<void> {
  const { share, timer } = lingering.get(tabId) ?? {};
  lingering.delete(tabId);
  clearTimeout(timer);
  await (await share)?.detach();
}

function follow(tabId: number, { defaultPrompt, ...dialog }: z.infer<typeof openingSchema>): void {
  closers.get(tabId)?.();
  // Asked for before anyone hears of the dialog, as the job that it ends gives up its own share.
  const share = attachDebugger(tabId).catch(ignoring('the tab has closed'));
  const close = (): void => {
    if (closers.get(tabId) !== close) return;
    closers.delete(tabId);
    closed();
    linger(tabId, share);
  };
  async function answer({ accept, text = defaultPrompt }: DialogReply): Promise<void> {
    await chrome.debugger
      .sendCommand({ tabId }, 'Page.handleJavaScriptDialog', { accept, promptText: text })
      .finally(close);
  }
  closers.set(tabId, close);
  const closed = reportDialog(tabId, { ...dialog, answer });
}

/** The page's own, in the function below that runs there. */
declare const navigator: { userActivation: { hasBeenActive: boolean } };

/** Chrome lets a page ask whether to leave only after a click or a key in it. Any other page needs no debugger. */
export async function beforeLeaving({ id }: Tab, policy: Policy): Promise<() => void> {
  noteSession(id, policy);
  const held = heldTab(id);
  if (held) return held.keep();
  const asking = browser.scripting
    .executeScript({
      target: { tabId: id },
      injectImmediately: true,
      func: () => navigator.userActivation.hasBeenActive,
    })
    .catch(ignoring('a page that takes no script asks nothing'));
  const [{ result: mayAsk } = { result: false }] = (await within(ANSWER_MS, asking)) ?? [];
  const session = mayAsk ? await attachDebugger(id).catch(ignoring('only the user can then answer')) : undefined;
  return () => void session?.detach();
}

export function releaseDialogs(mayStay: (session: number | undefined) => boolean): void {
  for (const tabId of [...closers.keys(), ...lingering.keys()]) {
    if (mayStay(sessions.get(tabId))) continue;
    closers.get(tabId)?.();
    void endLingering(tabId);
  }
}

export function watchDialogs(): void {
  chrome.debugger.onEvent.addListener(({ tabId = -1 }, event, params) => {
    if (event === 'Page.javascriptDialogOpening') follow(tabId, openingSchema.parse(params));
    if (event === 'Page.javascriptDialogClosed') closers.get(tabId)?.();
  });
  chrome.debugger.onDetach.addListener(({ tabId = -1 }) => closers.get(tabId)?.());
  browser.tabs.onRemoved.addListener((tabId) => void sessions.delete(tabId));
}
