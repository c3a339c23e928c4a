import type { JSX } from 'preact';
import { userCalls, type WaitingPick } from '../../../protocol/calls/control.ts';
import { caller } from '../../../protocol/rpc/contract.ts';
import { backgroundPort } from '../background-port.ts';
import { Fault, useFault } from '../messages.tsx';
import './picks.css';

const nameOf = ({ tag, text }: WaitingPick): string => (text ? `${tag} “${text}”` : tag);

/** The elements that the user has pointed at, until an agent takes them. */
export function Picks({ picks }: { picks: WaitingPick[] }): JSX.Element | null {
  const { fault, attempt } = useFault();
  if (picks.length === 0) return null;
  return (
    <section aria-label="Waiting for an agent" class="picks">
      <h2>
        Waiting for an agent <small>Tell it: “Fix what I pointed at.”</small>
      </h2>
      <ul>
        {picks.map((pick) => (
          <li key={pick.id} class="entry">
            <span>
              <bdi title={pick.note}>{pick.note || 'No note'}</bdi>
              <small>
                <bdi>{`${pick.host} · ${nameOf(pick)}`}</bdi>
              </small>
            </span>
            <button
              type="button"
              aria-label={`Take back ${nameOf(pick)}`}
              onClick={() => attempt(caller(userCalls, backgroundPort).dropPick({ id: pick.id }))}
            >
              Take back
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
