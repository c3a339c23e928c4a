import * as z from 'zod';
import { MAX_VALUE_CHARS, SCRIPT_GRACE_MS, SCRIPT_MS } from '../../../protocol/model/script.ts';
import { hostOf } from '../../../protocol/model/sites.ts';
import { type Failure, LastingError } from '../../../protocol/rpc/errors.ts';
import { unlessAborted, within } from '../../../protocol/rpc/waiting.ts';
import { counted } from '../../../protocol/words/amounts.ts';
import type { Effect } from '../../messages/input-calls.ts';
import { PAGE_ANSWER_MS } from '../../messages/page-calls.ts';
import { runScript, type ScriptOutcome } from '../../messages/page-events/run-script.ts';
import type { Job } from '../job/job.ts';
import type { Of, Plan } from './plan.ts';

const OTHER_SITE = 'The tab has gone to another site, and the script was not run there. Look at the page.';

const STUCK =
  "The script has called code of the page's own that does not end, and the browser cannot stop that. Close the tab, and open its page again.";

const failed = (message: string): Failure => ({ code: 'SCRIPT_FAILED', message });

const FAULTS: Record<NonNullable<ScriptOutcome['fault']>, (message: string) => Failure> = {
  threw: (message) => failed(`The script threw ${message}`),
  late: () =>
    failed(`The script had not ended after ${SCRIPT_MS / 1000} s, and was stopped. What it did until then stays done.`),
  'too large': () =>
    failed(
      `The script has run, but its value is too large: over ${counted(MAX_VALUE_CHARS, 'character')} of JSON. Return a part of it.`,
    ),
  'no JSON': (message) =>
    failed(`The script has run, but its value is circular or has no JSON. Return plain data. ${message}`),
  'other page': () => ({ code: 'PAGE_CHANGED', message: OTHER_SITE }),
  forbidden: () => ({
    code: 'UNSUPPORTED_IN_BROWSER',
    message:
      "The page's Content Security Policy forbids `eval`, and Firefox gives an extension no other way to run a script. Chrome does.",
  }),
};

/** It comes from the page, which may have replaced any function that `runScript` uses. */
const outcomeSchema = z.object({
  json: z
    .string()
    .max(8 * MAX_VALUE_CHARS)
    .optional(),
  fault: z.string().optional(),
  message: z.string().max(10_000).default(''),
});

function effectOf(outcome: unknown): Effect {
  const { json = 'null', fault, message = '' } = outcomeSchema.safeParse(outcome).data ?? { fault: 'no JSON' };
  const failure = Object.entries(FAULTS).find(([name]) => name === fault)?.[1](message);
  return failure ? { failure } : { json };
}

export async function planScript(job: Job, { script, stoppable, host }: Of<'evaluate'>): Promise<Plan> {
  const document = await job.document();
  const url = job.browserTab.url ?? '';
  if (host !== undefined && host !== hostOf(url)) throw new LastingError('PAGE_CHANGED', OTHER_SITE);
  const limits = { origin: new URL(url).origin, ms: SCRIPT_MS, maxChars: MAX_VALUE_CHARS };
  const expression = `(${runScript})(${stoppable}, ${JSON.stringify(limits)})`;
  return {
    document,
    ref: '',
    event: { eventType: 'script', key: script },
    sendMs: SCRIPT_MS + PAGE_ANSWER_MS,
    async send() {
      // Firefox says nothing of a script whose page has gone.
      const running = unlessAborted(job.driver.evaluate(expression), document.closed).then(effectOf);
      return (await within(SCRIPT_MS + SCRIPT_GRACE_MS, running)) ?? { failure: failed(STUCK) };
    },
  };
}
