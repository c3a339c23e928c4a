import type { SeenControl, SeenDocument } from '../../../protocol/calls/secrets.ts';
import { reduceText } from '../../redact/vocabulary.ts';
import type { Observation, TabCall } from '../../tools/context.ts';
import { listTokens } from '../../vault/store.ts';
import type { Blackout } from './blackout.ts';
import { type PageEvidence, pageEvidence } from './page-evidence.ts';
import { optionWords } from './targets.ts';
import { totalOf } from './total.ts';

const LABEL_WORDS = 24;
const ERROR_WORDS = 60;

const firstWords = (reduced: string, count: number): string => reduced.split(' ').slice(0, count).join(' ');

function kindOf(evidence: PageEvidence[], controls: SeenControl[], captcha: boolean): Observation['page'] {
  if (captcha || evidence.includes('challenge') || controls.some(({ purpose }) => purpose === 'one-time-code'))
    return 'challenge';
  if (evidence.includes('confirmation')) return 'confirmation';
  const asksFor = controls.some(
    ({ role, purpose }) => (purpose !== 'search' && role === 'textbox') || role === 'radio',
  );
  return asksFor ? 'form' : (evidence[0] ?? 'other');
}

/** The answers to fixed questions about a page, in words of the vocabulary only. */
export async function observe(
  { extension, scope, signal }: TabCall,
  blackout: Blackout | undefined,
): Promise<Observation> {
  const [{ loading, documents }, tokens] = await Promise.all([
    extension.observe(scope, { signal }),
    // A vault that cannot be read is named by the tools that need it.
    listTokens().catch(() => []),
  ]);
  const reducerFor =
    ({ origin }: SeenDocument) =>
    (text: string): string =>
      blackout ? blackout.reduce(text, origin) : reduceText(text);
  const texts = (kind: 'headings' | 'errors' | 'notices'): string[] =>
    documents.flatMap((seen) => seen[kind].map(reducerFor(seen))).filter(Boolean);

  const controls = documents.flatMap((seen) =>
    seen.controls.map((control) => ({
      ...control,
      label: firstWords(reducerFor(seen)(control.label), LABEL_WORDS),
      options:
        control.options &&
        optionWords(control.options, reducerFor(seen), control.purpose).map((words) => firstWords(words, LABEL_WORDS)),
    })),
  );
  const errors = texts('errors');
  const buttons = controls.filter(({ role }) => role === 'button' || role === 'link').map(({ label }) => label);
  const evidence = pageEvidence({ headings: texts('headings'), buttons, alerts: [...errors, ...texts('notices')] });
  const [top] = documents;
  const listed = top && tokens.some(({ origins }) => origins.includes(top.origin)) ? top : undefined;
  return {
    loading,
    origin: listed?.origin,
    page: kindOf(
      evidence,
      controls,
      documents.some(({ captcha }) => captcha),
    ),
    total: listed && totalOf(listed.rows, reducerFor(listed)),
    errorText: errors.length ? firstWords([...new Set(errors)].join('; '), ERROR_WORDS) : undefined,
    controls,
    handoff: blackout?.handoff,
  };
}
