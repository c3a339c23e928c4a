// The dashboard's line to the trail, and how its views stay current.
import { createContext } from 'preact';
import { useContext, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { trailCalls } from '../../../../protocol/calls/trail.ts';
import { caller } from '../../../../protocol/rpc/contract.ts';
import { messageOf, TabshotError } from '../../../../protocol/rpc/errors.ts';
import { sleep, withDeadline } from '../../../../protocol/rpc/waiting.ts';
import type { Status } from '../../../messages/ui-calls.ts';
import { backgroundPort, followStatus } from '../../background-port.ts';

export const trail = caller(trailCalls, backgroundPort);

/** Rises whenever the trail may have changed. */
export const Revision = createContext(0);

export function useHost(): { link: Status['link']; revision: number } {
  const [link, setLink] = useState<Status['link']>({ state: 'connecting' });
  const [revision, setRevision] = useState(0);
  // Each new attempt to connect would otherwise flash the loading state over the advice.
  useEffect(() => void followStatus(({ link: now }) => setLink((was) => (now.state === 'connecting' ? was : now))), []);
  useEffect(() => {
    if (link.state !== 'connected') return;
    const life = new AbortController();
    const onNote = (): void => setRevision((count) => count + 1);
    void (async () => {
      // The call fails while there is no host, which the dashboard learns from the status.
      while (!life.signal.aborted) await trail.trailWatch({}, { signal: life.signal, onNote }).catch(() => sleep(500));
    })();
    return () => life.abort();
  }, [link.state]);
  return { link, revision };
}

const ANSWER_MS = 30_000;
const late = (): TabshotError => new TabshotError('TIMEOUT', 'The host did not answer. Run `tabshot doctor`.');

export interface Answer<T> {
  /** The latest answer, which stays while the next is on its way. */
  value?: T;
  error?: string;
}

/**
 * Asks again when `question` or the trail changes. One call is under way at a time and only the latest question
 * waits, so neither fast scrolling nor a busy agent piles work on the host. Equal keys get equal answers.
 */
export function useAnswer<Question, T>(
  question: Question,
  ask: (question: Question, key: string) => Promise<T>,
): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  const line = useRef<Promise<void>>(Promise.resolve());
  const key = JSON.stringify([question, useContext(Revision)]);
  // An ordinary effect would wait for the next paint.
  useLayoutEffect(() => {
    let wanted = true;
    line.current = line.current.then(async () => {
      if (!wanted) return;
      await withDeadline({ ms: ANSWER_MS, late }, () => ask(question, key)).then(
        (value) => setAnswer({ value }),
        (error) => setAnswer(({ value }) => ({ value, error: messageOf(error) })),
      );
    });
    return () => {
      wanted = false;
    };
  }, [key]);
  return answer;
}
