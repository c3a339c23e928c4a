import type { JSX } from 'preact';
import { caller } from '../../../protocol/rpc/contract.ts';
import type { Peer } from '../../../protocol/rpc/peer.ts';
import { counted } from '../../../protocol/words/amounts.ts';
import { uiCalls, type WaitingQuestion } from '../../messages/ui-calls.ts';

interface Props {
  ui: Pick<Peer, 'call'>;
  questions: WaitingQuestion[];
}

/** Leads to the question about a site, which opens behind whatever the user is doing. */
export function WaitingQuestions({ ui, questions: [first, ...later] }: Props): JSX.Element | null {
  if (!first) return null;
  async function show(): Promise<void> {
    await caller(uiCalls, ui).showQuestion({});
    window.close();
  }
  return (
    <section class="notice warn question" role="alert">
      <p>
        <bdi>{first.agent}</bdi> wants to use <strong>{first.host}</strong>
        {later.length > 0 && <small>{counted(later.length, 'more question')} after this one</small>}
      </p>
      <button type="button" class="primary" onClick={show}>
        Show the question
      </button>
    </section>
  );
}
