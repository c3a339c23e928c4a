import type { VNode } from 'preact';
import type { SessionSummary } from '../../../protocol/calls/trail.ts';
import { BLACKOUT_NOTE, counted, outcomeWords } from '../../../protocol/calls/trail-words.ts';
import { Icon } from './icon.tsx';
import { useIsLive } from './model/times.ts';

/** What sets a session apart. */
export function Badges({ session }: { session: SessionSummary }): VNode {
  const { outcome, blackout, source, steps } = session;
  const live = useIsLive(session.lastEventAt);
  return (
    <span class="badges">
      {live && <span class="badge live">Live</span>}
      {source === 'watched' && (
        <span class="badge" title="Something other than tabshot drove this tab while it was recorded.">
          Watched
        </span>
      )}
      {blackout && (
        <span class="badge blackout" title={BLACKOUT_NOTE}>
          <Icon name="lock" />
          Blacked out
        </span>
      )}
      {steps.spend ? <span class="badge spend">{counted(steps.spend, 'spend')}</span> : null}
      {outcome && <span class={`badge ${outcome.status}`}>{outcomeWords(outcome)}</span>}
    </span>
  );
}
