import browser from 'webextension-polyfill';
import { timed } from '../../../protocol/rpc/debug-log.ts';
import { hasCode } from '../../../protocol/rpc/errors.ts';
import { withDeadline } from '../../../protocol/rpc/waiting.ts';
import { type PageConnection, pageChanged, unresponsive } from '../../messages/page-calls.ts';
import { PAGE_PORT } from '../../messages/port-names.ts';
import { type PortPeer, portPeer } from '../../messages/port-peer.ts';
import { NavigationTracker } from '../navigation/navigation-tracker.ts';
import { whyNotInjected } from './unreachable-page.ts';

const ANSWER_MS = 6000;

export async function inject(tabId: number, frameId: number, file: string, world?: 'MAIN'): Promise<void> {
  const tracker = new NavigationTracker();
  try {
    const target = { tabId, frameIds: [frameId] };
    const [outcome] = await browser.scripting.executeScript({ target, files: [file], injectImmediately: true, world });
    if (!outcome) throw new Error('The script did not run.');
  } catch (error) {
    throw await whyNotInjected(tabId, frameId, error, tracker);
  } finally {
    tracker.stop();
  }
}

/** Connects to the script in a frame, injecting it if the document does not have it yet. */
export async function linkTo(
  tabId: number,
  frameId: number,
  signal: AbortSignal,
  ms: number = ANSWER_MS,
): Promise<PageConnection> {
  const connect = async (limit: AbortSignal): Promise<PortPeer> => {
    limit.throwIfAborted();
    const line = portPeer(browser.tabs.connect(tabId, { name: PAGE_PORT, frameId }), pageChanged);
    await line.peer.call('untilReady', null, { signal: limit }).catch((error) => {
      line.disconnect();
      throw error;
    });
    return line;
  };
  const { peer, disconnect } = await withDeadline({ ms, late: unresponsive, signal }, (limit) =>
    connect(limit).catch(async (error) => {
      if (!hasCode(error, 'PAGE_CHANGED')) throw error;
      await timed(`injected the script into frame ${frameId}`, inject(tabId, frameId, '/page.js'));
      return connect(limit);
    }),
  );
  const call = (name: string, params: unknown, { ms = ANSWER_MS } = {}): Promise<unknown> =>
    timed(
      `asked frame ${frameId} for ${name}`,
      withDeadline({ ms, late: unresponsive, signal }, (limit) => peer.call(name, params, { signal: limit })),
    );
  // Both ends are built from the same source, so the script's types hold.
  return { frameId, closed: peer.closed, call: call as PageConnection['call'], close: disconnect };
}
