import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { caller } from '../../../protocol/rpc/contract.ts';
import type { Peer } from '../../../protocol/rpc/peer.ts';
import { type CaptureKind, followStatus, type Status, uiCalls } from '../../messages/ui-calls.ts';
import { Capture } from './capture.tsx';
import { Problems } from './problems.tsx';
import { Recording } from './recording.tsx';

const LINK_WORDS = { connecting: 'Connecting…', connected: 'Connected', lost: 'Not connected' };

export function Popup({ ui }: { ui: Pick<Peer, 'call'> }): JSX.Element {
  const [status, setStatus] = useState<Status>({
    link: { state: 'connecting' },
    paused: false,
    allSites: true,
    watched: [],
  });
  useEffect(() => {
    const shown = new AbortController();
    void followStatus(ui, setStatus, shown.signal);
    return () => shown.abort();
  }, [ui]);

  async function start(kind: CaptureKind): Promise<void> {
    await caller(uiCalls, ui).startCapture({ kind });
    // The page needs the mouse and the keyboard for picking.
    if (kind === 'element') window.close();
  }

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
      <Capture ready={status.link.state === 'connected'} capture={status.capture} onStart={start} />
      <Recording ui={ui} status={status} />
      <section aria-label="Agents">
        <label class="row">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M8 5v14M16 5v14" />
          </svg>
          <span>
            Pause agent access
            <small>
              {status.paused ? 'Agents can neither see nor touch any tab' : 'Agents can see and use your tabs'}
            </small>
          </span>
          <input
            type="checkbox"
            role="switch"
            checked={status.paused}
            aria-checked={status.paused}
            onChange={({ currentTarget }) => caller(uiCalls, ui).setPaused(currentTarget.checked)}
          />
        </label>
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
