import browser from 'webextension-polyfill';
import { type ControlState, userCalls } from '../../../protocol/calls/control.ts';
import { caller, routes } from '../../../protocol/rpc/contract.ts';
import { TabshotError } from '../../../protocol/rpc/errors.ts';
import type { Routes } from '../../../protocol/rpc/peer.ts';
import { unlessAborted } from '../../../protocol/rpc/waiting.ts';
import { CAPTURE_KINDS, type Status, uiCalls } from '../../messages/ui-calls.ts';
import { answerQuestion, questionWatchers, showQuestion, waitingQuestions } from '../access/ask-window.ts';
import type { UserControl } from '../access/control.ts';
import { holdPause, readState } from '../link/greeting.ts';
import type { HostLink } from '../link/host-link.ts';
import { frontTab, queryTabs } from '../tab/browser-tab.ts';
import { onTabEvent } from '../tab/tabs.ts';
import { infoOf } from '../tab-info.ts';
import type { WatchedTabs } from '../watch/watched-tabs.ts';
import { badgeFor } from './badge.ts';
import { ToolbarCaptures } from './person-capture.ts';

/** The sessions of agents, each with those of its tabs that are still open. */
async function listedSessions({ sessions }: ControlState): Promise<Status['sessions']> {
  const open = sessions.some(({ tabs }) => tabs.length > 0) ? await queryTabs({}) : [];
  return sessions.flatMap(({ id, agent, tabs }) => {
    const used = open.filter((tab) => tabs.includes(tab.id)).map(infoOf);
    return agent ? { id, agent, tabs: used.map(({ tab, title, url }) => ({ tab, title: title || url })) } : [];
  });
}

/** Keeps the toolbar button true, serves the keyboard shortcuts, and gives the routes that the popup uses. */
export function startToolbar(host: HostLink, watch: WatchedTabs, control: UserControl): Routes {
  const announce = (): void => {
    for (const watcher of host.watchers) watcher();
  };
  questionWatchers.add(announce);
  const captures = new ToolbarCaptures(host, announce);
  const status = async (): Promise<Status> => {
    // In order, so that an older status never overtakes a newer one.
    return navigator.locks.request('status', async () => {
      const [{ paused, allSites }, watched, sessions] = await Promise.all([
        readState(),
        watch.list(),
        listedSessions(control.state),
      ]);
      return {
        ...control.state,
        paused: paused || control.state.paused,
        allSites,
        sessions,
        watched,
        link: host.status,
        capture: captures.latest,
        questions: waitingQuestions(),
      };
    });
  };

  host.watchers.add(async () => {
    const { text, color, title } = badgeFor({ ...(await status()), capture: captures.news });
    await Promise.all([
      browser.action.setBadgeText({ text }),
      browser.action.setBadgeBackgroundColor({ color }),
      browser.action.setTitle({ title }),
    ]);
  });

  browser.commands.onCommand.addListener((command) => {
    const kind = CAPTURE_KINDS.find((name) => command === `capture-${name}`);
    if (kind) void captures.start(kind);
  });

  return routes(uiCalls, {
    answerQuestion: ({ id, answer }) => answerQuestion(id, answer),
    showQuestion,
    async setPaused(paused) {
      if (host.status.state === 'connected') return caller(userCalls, host).setPaused(paused);
      if (!paused && control.state.paused)
        throw new TabshotError('NO_BROWSER', 'The host is not connected. Run `tabshot resume` in a terminal.');
      await holdPause(paused);
    },
    startCapture: ({ kind }) => void captures.start(kind),
    async record({ on, tab: named }) {
      const tab = named ?? (await frontTab())?.id;
      if (tab === undefined) throw new TabshotError('TAB_NOT_FOUND', 'There is no tab to record.');
      await (on ? watch.start(tab) : watch.stop(tab));
    },
    watchStatus({ showsCapture }, { signal, note }) {
      const tell = (): void => void status().then(note);
      // The titles of the sessions' tabs matter only while someone looks.
      onTabEvent((_tab, { kind }) => (kind === 'updated' || kind === 'closed') && tell(), signal);
      host.watchers.add(tell);
      tell();
      return unlessAborted(new Promise<void>(() => {}), signal).finally(() => {
        host.watchers.delete(tell);
        if (showsCapture) captures.forgetFailure();
      });
    },
  });
}
