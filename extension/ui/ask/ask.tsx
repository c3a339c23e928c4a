import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type ListedSite, type SiteAnswer, userCalls } from '../../../protocol/calls/control.ts';
import { caller } from '../../../protocol/rpc/contract.ts';
import type { WaitingQuestion } from '../../messages/ui-calls.ts';
import { background, backgroundPort, followStatus } from '../background-port.ts';
import { Message, useFault } from '../messages.tsx';
import { useStrayInputGuard } from './use-stray-input-guard.ts';

const ABOUT_SITES = 'The agent could read this site and its subdomains, and act there with your logins.';
const ABOUT_SCRIPTS =
  'A script can read all that tabshot hides on this host: passwords and card numbers in fields, cookies and stored sign-ins. It can do anything there that you can, and send data elsewhere.';

function Question({ question }: { question: WaitingQuestion }): JSX.Element {
  const { id, agent, host, parent, scripts } = question;
  const isGuarded = useStrayInputGuard();
  const [site, setSite] = useState(host);
  const [isSaving, setSaving] = useState(false);
  const { fault, attempt } = useFault();

  const answer = (given: SiteAnswer): Promise<void> => background.answerQuestion({ id, answer: given });
  function save(list: ListedSite['list']): void {
    setSaving(true);
    void attempt(caller(userCalls, backgroundPort).addSite({ list, site })).finally(() => setSaving(false));
  }

  return (
    <main>
      <header>
        <img src="/icon/48.png" alt="" width="24" height="24" />
        <span>
          <bdi>{agent}</bdi> wants to {scripts ? 'run scripts on' : 'use'}
        </span>
      </header>
      <h1>{host}</h1>
      {fault ? (
        <p class="fault" role="alert">
          Your answer was not saved. <Message text={fault} />
        </p>
      ) : (
        <p>{scripts ? ABOUT_SCRIPTS : ABOUT_SITES} What the agent sees usually goes to its model’s provider.</p>
      )}
      {/* In the order of the Tab key, so that the first Tab reaches the harmless one. */}
      <div class="choices" inert={isGuarded || isSaving}>
        <button type="button" onClick={() => answer('not-now')}>
          Not now
        </button>
        <button type="button" class="session" onClick={() => answer(site === host ? 'session' : 'session-for-parent')}>
          Allow for this session
        </button>
        {!scripts && (
          <button type="button" class="never" onClick={() => save('blockedHosts')}>
            Never allow
          </button>
        )}
        <button type="button" class="always" onClick={() => save(scripts ? 'scriptHosts' : 'allowedHosts')}>
          Always allow
        </button>
        {parent && (
          <label>
            <input type="checkbox" onChange={({ currentTarget }) => setSite(currentTarget.checked ? parent : host)} />
            <span>
              Answer for all of <strong>{parent}</strong>
            </span>
          </label>
        )}
      </div>
      <small>You can take {scripts ? '“always”' : '“always” and “never”'} back in tabshot’s popup.</small>
    </main>
  );
}

/** Shows the first of the questions that wait. Each starts afresh, so nothing meant for one answers the next. */
export function Ask(): JSX.Element | undefined {
  const [question, setQuestion] = useState<WaitingQuestion>();
  useEffect(() => void followStatus(({ questions }) => setQuestion(questions[0])), []);
  return question && <Question key={question.id} question={question} />;
}
