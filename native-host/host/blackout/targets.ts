// Targets in a blackout. Text is matched against reduced text only: a match against the page's own would let an
// agent ask about a value a few letters at a time.

import { TARGET_WAIT_MS } from '../../../protocol/calls/act.ts';
import type { Wording } from '../../../protocol/calls/secrets.ts';
import { CONTROL_ROLES } from '../../../protocol/model/control-roles.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { isVocabularyText, reduceText } from '../../redact/vocabulary.ts';
import type { TabCall } from '../../tools/context.ts';
import type { Blackout } from './blackout.ts';
import { refusal } from './fixed-errors.ts';
import { parseRestrictedSelector } from './selector.ts';

type BlackoutCall = TabCall & { blackout: Blackout };

const POLL_MS = 150;
const ROLES: readonly string[] = [...CONTROL_ROLES, 'heading', 'alert', 'status', 'dialog'];
/** An option may be picked by a value this short, such as a quantity or a country's code. */
const SHORT_OPTION = 2;

export function refuseOtherTargets({ ref, selector, text, role }: Target): void {
  if (selector !== undefined) parseRestrictedSelector(selector);
  const allowed =
    (ref ?? selector ?? text) !== undefined &&
    (text === undefined || isVocabularyText(text)) &&
    (role === undefined || ROLES.includes(role));
  if (!allowed) throw refusal('SELECTOR_REFUSED');
}

/** Those that read just as `text` does, or else those that have its words. */
function best<T>(candidates: T[], reads: (candidate: T) => string, text: string): T[] {
  const wanted = reduceText(text);
  const read = candidates.map((candidate) => ({ candidate, words: reads(candidate) }));
  const exact = read.filter(({ words }) => words === wanted);
  return (exact.length ? exact : read.filter(({ words }) => ` ${words} `.includes(` ${wanted} `))).map(
    ({ candidate }) => candidate,
  );
}

async function withText({ text = '', nth: _nth, ...among }: Target, call: BlackoutCall): Promise<Wording[]> {
  const { extension, blackout, signal } = call;
  const wordings = await extension.wordings({ ...call.scope, among }, { signal });
  return best(wordings, (wording) => blackout.reduce(wording.text, wording.origin), text);
}

export async function countOf(target: Target, call: BlackoutCall): Promise<number> {
  if (target.text === undefined) return call.extension.count({ ...call.scope, target }, { signal: call.signal });
  const { length } = await withText(target, call);
  return target.nth === undefined ? length : Number(target.nth < length);
}

export async function waitForCount(target: Target, visible: boolean, ms: number, call: BlackoutCall): Promise<void> {
  const deadline = Date.now() + ms;
  while ((await countOf(target, call)) > 0 !== visible) {
    if (Date.now() >= deadline) throw refusal('TIMEOUT');
    await sleep(POLL_MS, call.signal);
  }
}

/** A target that the extension may look for by itself, as it has no text. */
export async function resolved(target: Target, call: BlackoutCall): Promise<Target> {
  if (target.text === undefined) return target;
  for (const deadline = Date.now() + TARGET_WAIT_MS; ; await sleep(POLL_MS, call.signal)) {
    const matches = await withText(target, call);
    // A heading often has the same words as the button below it.
    const controls = matches.filter(({ isControl }) => isControl);
    const choice = target.nth === undefined && controls.length ? controls : matches;
    if (target.nth === undefined && choice.length > 1) throw refusal('TARGET_AMBIGUOUS');
    const match = choice[target.nth ?? 0];
    if (match) return { ref: match.ref };
    if (Date.now() >= deadline) throw refusal('TARGET_NOT_FOUND');
  }
}

/** A select that lists the countries would give the filled one away by its gap, so its options are not scrubbed. */
export function optionWords(labels: string[], reduce: (text: string) => string, purpose: string | undefined): string[] {
  return labels.map((label) =>
    purpose === 'country' || purpose === 'address-level1' ? reduceText(label) : reduce(label),
  );
}

/** A fill's field and text. For a select, the text becomes the label of the option that reads so. */
export async function resolvedFill(
  target: Target,
  text: string,
  call: BlackoutCall,
): Promise<{ target: Target; text: string }> {
  const { extension, blackout, signal } = call;
  const request = { ...call.scope, target: await resolved(target, call) };
  const { ref, origin, purpose, options } = await extension.optionsOf(request, { signal });
  if (!options || text.length <= SHORT_OPTION) return { target: { ref }, text };
  const words = optionWords(options, (label) => blackout.reduce(label, origin), purpose);
  const [index, other] = isVocabularyText(text) ? best([...options.keys()], (at) => words[at] ?? '', text) : [];
  const label = index === undefined || other !== undefined ? undefined : options[index];
  if (label === undefined) throw refusal('TARGET_NOT_ACTIONABLE');
  return { target: { ref }, text: label };
}
