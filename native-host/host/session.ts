import { randomInt } from 'node:crypto';
import type { RecordedSession } from '../../protocol/calls/act.ts';
import { isPaused } from '../home/pause.ts';
import type { SessionClaim } from '../link/client-calls.ts';
import type { Browser } from './browser.ts';
import type { TabMemories } from './changes/tab-memory.ts';
import type { Controlled } from './control.ts';
import type { Emulations } from './emulations.ts';
import type { LastPictures } from './image/last-pictures.ts';
import type { Caller } from './policy.ts';
import { Recorder } from './recorder/recorder.ts';
import { SessionTab } from './session-tab.ts';
import { SiteQuestions } from './site-questions.ts';
import type { PartMarks } from './snapshots.ts';

/** One caller's standing with the host. It lasts as long as the caller's connection. */
export interface Session {
  /** Absent for a terminal command and for the popup, which belong to no session. */
  claim?: SessionClaim;
  /** Present with a claim: only a session's calls are recorded. */
  recorder?: Recorder;
  caller: Caller;
  /** Absent for the popup, which pictures a tab as it is. */
  emulations?: Emulations;
  lastPictures?: LastPictures;
  partMarks?: PartMarks;
  /** Present with a claim. */
  memories?: TabMemories;
  /** Absent for the popup, which is the user. */
  controlled?: Controlled;
  tab: SessionTab;
}

export function newRecorder(browser: Browser, named: RecordedSession): Recorder {
  const place = { browser: browser.greeting.browser.name, private: browser.isPrivate };
  return new Recorder(
    { ...named, ...place },
    {
      isBlackedOut: () => browser.secrets.blackout !== undefined,
      listedOrigin: (url) => browser.secrets.blackout?.listedOrigin(url),
      isPaused,
      extension: browser.extension,
    },
  );
}

export async function openSession(
  browser: Browser,
  claim: SessionClaim | undefined,
): Promise<Session & { controlled: Controlled }> {
  const agent = claim && (claim.agent.trim() || 'Unnamed agent');
  const asks = agent && claim.client === 'mcp' && !browser.isPrivate;
  const controlled: Controlled = {
    completeRecords: () => void session.recorder?.flush(),
    id: claim?.id ?? randomInt(1e11),
    agent,
    questions: asks ? new SiteQuestions(browser.extension, agent) : undefined,
    scriptQuestions: asks ? new SiteQuestions(browser.extension, agent, true) : undefined,
    tabs: new Set(),
    calls: new Set(),
  };
  const tab = new SessionTab(browser.extension);
  const session: Session & { controlled: Controlled } = { claim, caller: claim?.client ?? 'cli', controlled, tab };
  if (claim) session.recorder = newRecorder(browser, { id: claim.id, agent: claim.agent, source: 'agent' });
  const resume = claim?.resume;
  if (resume?.run === browser.greeting.run) {
    tab.moveTo(resume.tab, 0);
    for (const own of resume.ownTabs ?? []) tab.own.add(own);
  } else if (resume) tab.isLost = true;
  else if (claim) {
    const front = await browser.extension.frontTab({});
    if (front !== null) tab.moveTo(front, 0);
  }
  return session;
}
