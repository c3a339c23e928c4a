import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { NO_CONTROL } from '../../../protocol/calls/control.ts';
import type { CaptureKind, Status } from '../../messages/ui-calls.ts';
import { background, followStatus } from '../background-port.ts';
import { Agents } from './agents.tsx';
import { Capture } from './capture.tsx';
import { offerShots } from './offer-shots.ts';
import { Picks } from './picks.tsx';
import { Problems } from './problems.tsx';
import { Recording } from './recording.tsx';
import { WaitingQuestions } from './waiting-questions.tsx';

const LINK_WORDS = { connecting: 'Connecting…', connected: 'Connected', lost: 'Not connected' };

export function Popup(): JSX.Element {
  const [status, setStatus] = useState<Status>({
    ...NO_CONTROL,
    sessions: [],
    questions: [],
    link: { state: 'connecting' },
    allSites: true,
    watched: [],
  });
  useEffect(() => void followStatus(setStatus, { showsCapture: true }), []);

  async function start(kind: CaptureKind): Promise<void> {
    const picks = kind === 'element' || kind === 'for-agent';
    setWantsPick(picks);
    if (!picks) offerShots();
    await background.startCapture({ kind });
  }

  // The page needs the mouse and the keyboard for picking. When it cannot be picked in, the popup stays to say why.
  const [wantsPick, setWantsPick] = useState(false);
  useEffect(() => void (wantsPick && status.capture?.state === 'picking' && window.close()), [wantsPick, status]);

  async function openDashboard(): Promise<void> {
    await browser.tabs.create({ url: browser.runtime.getURL('/dashboard.html') });
    window.close();
  }

  return (
    <main>
      <header>
        <img src="/icon/48.png" alt="" width="24" height="24" />
        <h1>tabshot</h1>
        <span class={`link ${status.link.state}`} role="status">
          {LINK_WORDS[status.link.state]}
        </span>
      </header>
      <Problems status={status} />
      <WaitingQuestions questions={status.questions} />
      <Capture ready={status.link.state === 'connected'} capture={status.capture} onStart={start} />
      <Picks picks={status.picks} />
      <Recording status={status} />
      <Agents status={status} />
      <section aria-label="Trail">
        <button type="button" class="row" onClick={openDashboard}>
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M3 5h8v14H3zM13 5h8v14h-8z" />
          </svg>
          <span>Review what agents did</span>
        </button>
      </section>
    </main>
  );
}
