// The window that asks the user about a site. It is the extension's own page and not open to the web, and to agents
// its tab does not exist (tabs/tabs.ts), so only the user can answer.
import browser from 'webextension-polyfill';
import type { Question, SiteAnswer } from '../../../protocol/calls/control.ts';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { unlessAborted } from '../../../protocol/rpc/waiting.ts';
import { ASK_PAGE } from '../../messages/ui-calls.ts';

const SIZE = { width: 440, height: 360 };
/** Each further window is moved by this much, so that none hides another. */
const STEP = 28;

const open = new Map<string, (answer: SiteAnswer) => void>();

export function answerQuestion(id: string, answer: SiteAnswer): void {
  open.get(id)?.(answer);
}

async function openWindow(url: string): Promise<number> {
  const {
    left = 0,
    top = 0,
    width = 0,
  } = (await browser.windows.getLastFocused().catch(ignoring('there is no window'))) ?? {};
  const offset = STEP * open.size;
  const corner = { left: left + Math.max(0, width - SIZE.width - offset), top: top + 60 + offset };
  const wanted = { url, type: 'popup', ...SIZE } as const;
  // Chrome refuses a place that is mostly off the screen.
  const { id = -1 } = await browser.windows
    .create({ ...wanted, ...corner })
    .catch(() => browser.windows.create(wanted));
  // Chrome's --window-size overrides the size of every new window.
  await browser.windows.update(id, SIZE).catch(ignoring('the user has closed it already'));
  return id;
}

export async function askUser(question: Question, signal: AbortSignal): Promise<SiteAnswer> {
  const id = crypto.randomUUID();
  const { promise: answered, resolve } = Promise.withResolvers<SiteAnswer>();
  open.set(id, resolve);
  const window = openWindow(`${browser.runtime.getURL(ASK_PAGE)}?${new URLSearchParams({ id, ...question })}`);
  const onRemoved = (closed: number): void =>
    void window.then((own) => own === closed && resolve('not-now'), ignoring('the call fails with it'));
  browser.windows.onRemoved.addListener(onRemoved);
  try {
    await window;
    return await unlessAborted(answered, signal);
  } finally {
    open.delete(id);
    browser.windows.onRemoved.removeListener(onRemoved);
    window.then((own) => browser.windows.remove(own)).catch(ignoring('the user has closed it'));
  }
}

/** Closes the windows that an earlier background script or a restored browser has left, as nobody waits for them. */
export async function closeStaleQuestions(): Promise<void> {
  for (const { id, url = '' } of await browser.tabs.query({})) {
    const isStale =
      url.startsWith(browser.runtime.getURL(ASK_PAGE)) && !open.has(new URL(url).searchParams.get('id') ?? '');
    if (isStale && id !== undefined) await browser.tabs.remove(id);
  }
}
