import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { Status, Watched } from '../../messages/ui-calls.ts';
import { background } from '../background-port.ts';
import { Fault, useFault } from '../messages.tsx';

function stateOf({ blocked, outOfReach }: Watched, inFront: boolean): string {
  if (blocked) return 'Not recorded on this blocked site';
  if (outOfReach) return 'Not recorded until it shows a web page';
  return inFront ? 'Recording this tab' : 'Recording';
}

function noteOn(watched: Watched, inFront: boolean): string {
  const { byGroup, leftOut } = watched;
  const state = stateOf(watched, inFront);
  return [state, byGroup && 'marked group', leftOut > 0 && 'some events left out'].filter(Boolean).join(' · ');
}

export function Recording({ status }: { status: Status }): JSX.Element {
  const { link, watched } = status;
  const [front, setFront] = useState<number>();
  const { fault: refusal, attempt } = useFault();
  useEffect(
    () => void browser.tabs.query({ active: true, lastFocusedWindow: true }).then(([tab]) => setFront(tab?.id)),
    [watched],
  );

  const record = (on: boolean, tab?: number): void => void attempt(background.record({ on, tab }));
  const fault = refusal ?? watched.find((one) => one.fault)?.fault;
  return (
    <section aria-label="Recording">
      {!watched.some(({ tab }) => tab === front) && (
        <button
          type="button"
          class="row"
          disabled={link.state !== 'connected' || link.private}
          onClick={() => record(true)}
        >
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <circle cx="12" cy="12" r="9" />
            <circle cx="12" cy="12" r="3.500" />
          </svg>
          <span>
            Record this tab
            <small>Keep a trail of what another agent does</small>
          </span>
        </button>
      )}
      <ul class="recorded">
        {watched.map((one) => (
          <li key={one.tab} class="entry">
            <span>
              <bdi title={one.title}>{one.title}</bdi>
              <small>{noteOn(one, one.tab === front)}</small>
            </span>
            <button type="button" aria-label={`Stop recording ${one.title}`} onClick={() => record(false, one.tab)}>
              Stop
            </button>
          </li>
        ))}
      </ul>
      <div role="status">
        <Fault text={fault} />
      </div>
    </section>
  );
}
