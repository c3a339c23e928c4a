import type { JSX } from 'preact';
import { counted } from '../../../protocol/words/amounts.ts';
import type { WaitingQuestion } from '../../messages/ui-calls.ts';
import { background } from '../background-port.ts';

/** Leads to the question about a site, which opens behind whatever the user is doing. */
export function WaitingQuestions({ questions }: { questions: WaitingQuestion[] }): JSX.Element | null {
  const [first, ...later] = questions;
  if (!first) return null;
  async function show(): Promise<void> {
    await background.showQuestion({});
    window.close();
  }
  return (
    <section class="notice warn question" role="alert">
      <p>
        <bdi>{first.agent}</bdi> wants to {first.scripts ? 'run scripts on' : 'use'} <strong>{first.host}</strong>
        {later.length > 0 && <small>{counted(later.length, 'more question')} after this one</small>}
      </p>
      <button type="button" class="primary" onClick={show}>
        Show the question
      </button>
    </section>
  );
}
