import type { SeenControl } from '../../../protocol/calls/secrets.ts';
import { reduceText } from '../../redact/vocabulary.ts';
import type { Observation, TabCall } from '../../tools/context.ts';
import { tokensOrNone } from '../../vault/store.ts';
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
  const [{ loading, documents }, tokens] = await Promise.all([extension.observe(scope, { signal }), tokensOrNone()]);
  const reduce = (text: string): string => (blackout ? blackout.reduce(text) : reduceText(text));
  const seen = documents.flatMap(({ controls }) => controls);
  const controls = seen.map((control) => ({
    ...control,
    label: firstWords(reduce(control.label), LABEL_WORDS),
    options:
      control.options &&
      optionWords(control.options, reduce, control.purpose).map((words) => firstWords(words, LABEL_WORDS)),
  }));
  const texts = (kind: 'headings' | 'errors' | 'notices'): string[] => documents.flatMap((one) => one[kind]);
  const errors = texts('errors').map(reduce).filter(Boolean);
  // The kind of page is told from hidden words too, so that it is known even when an agent may read none.
  const withAllWords = (some: string[]): string[] => some.map((text) => reduceText(text));
  const evidence = pageEvidence({
    headings: withAllWords(texts('headings')),
    buttons: withAllWords(seen.filter(({ role }) => role === 'button' || role === 'link').map(({ label }) => label)),
    alerts: withAllWords([...texts('errors'), ...texts('notices')]),
  });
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
    total: listed && totalOf(listed.rows),
    errorText: errors.length ? firstWords([...new Set(errors)].join('; '), ERROR_WORDS) : undefined,
    controls,
    handoff: blackout?.handoff,
  };
}
