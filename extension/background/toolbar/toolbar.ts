import browser from 'webextension-polyfill';
import { routes } from '../../../protocol/rpc/contract.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { unlessAborted } from '../../../protocol/rpc/waiting.ts';
import { CAPTURE_KINDS, type CaptureKind, type LastCapture, type Status, uiCalls } from '../../messages/ui-calls.ts';
import { readState, setPaused } from '../link/greeting.ts';
import type { HostLink } from '../link/host-link.ts';
import { frontTab } from '../tabs/tabs.ts';
import type { WatchedTabs } from '../trail/watched-tabs.ts';
import { captureForPerson } from './person-capture.ts';

interface Badge {
  text: string;
  color: string;
  title: string;
}

function stateBadge({ link, paused, allSites }: Status): Badge {
  if (link.state === 'lost') return { text: '!', color: '#c02a2a', title: 'tabshot: the host is not connected' };
  if (!allSites) return { text: '!', color: '#c02a2a', title: 'tabshot: access to sites is off' };
  if (paused) return { text: 'off', color: '#5d6372', title: 'tabshot: agent access is paused' };
  return { text: '', color: '#5d6372', title: 'tabshot' };
}

/** Nothing hides that a tab is being recorded. */
function badgeFor(status: Status): Badge {
  const badge = stateBadge(status);
  const { length } = status.watched;
  if (length === 0) return badge;
  const recording = `recording ${length === 1 ? '1 tab' : `${length} tabs`}`;
  return { text: 'REC', color: '#c02a2a', title: `${badge.title}${badge.text ? ';' : ':'} ${recording}` };
}

/** Keeps the toolbar button true, serves the keyboard shortcuts, and gives the routes that the popup uses. */
export function startToolbar(host: HostLink, watch: WatchedTabs): Routes {
  let capture: LastCapture | undefined;
  const status = async (): Promise<Status> => {
    // In order, so that an older status never overtakes a newer one.
    return navigator.locks.request('status', async () => {
      const [state, watched] = await Promise.all([readState(), watch.list()]);
      return { ...state, watched, link: host.status, capture };
    });
  };

  host.watchers.add(async () => {
    const { text, color, title } = badgeFor(await status());
    await Promise.all([
      browser.action.setBadgeText({ text }),
      browser.action.setBadgeBackgroundColor({ color }),
      browser.action.setTitle({ title }),
    ]);
  });

  async function start(kind: CaptureKind): Promise<void> {
    await captureForPerson(host, kind, (state) => {
      capture = state;
      for (const watcher of host.watchers) watcher();
    });
    // After a shortcut or a pick the popup is closed, and it is where the path shows. If it is open this fails.
    if (capture) await browser.action.openPopup().catch(() => {});
  }

  browser.commands.onCommand.addListener((command) => {
    const kind = CAPTURE_KINDS.find((name) => command === `capture-${name}`);
    if (kind) void start(kind);
  });

  return routes(uiCalls, {
    setPaused,
    startCapture: ({ kind }) => void start(kind),
    async record({ on, tab: named }) {
      const tab = named ?? (await frontTab())?.id;
      if (tab === undefined) throw new TabshotError('TAB_NOT_FOUND', 'There is no tab to record.');
      await (on ? watch.start(tab) : watch.stop(tab));
    },
    watchStatus(_params, { signal, note }) {
      const tell = (): void => void status().then(note);
      host.watchers.add(tell);
      tell();
      return unlessAborted(new Promise<void>(() => {}), signal).finally(() => host.watchers.delete(tell));
    },
  });
}
