// Targets in a blackout. Text is matched against reduced text only: a match against the page's own would let an
// agent ask about a value a few letters at a time.

import { type Action, TARGET_WAIT_MS } from '../../../protocol/calls/act.ts';
import { CONTROL_ROLES } from '../../../protocol/model/control-roles.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { isVocabularyText, reduceText } from '../../redact/vocabulary.ts';
import type { TabCall } from '../../tools/context.ts';
import type { Blackout } from './blackout.ts';
import { refusal } from './fixed-errors.ts';
import { parseRestrictedSelector } from './selector.ts';

type BlackoutCall = TabCall & { blackout: Blackout };
type Match = { ref: string; isControl?: boolean };

const POLL_MS = 150;
const ROLES: readonly string[] = [...CONTROL_ROLES, 'heading', 'alert', 'status', 'dialog'];
/** An option may be picked by a value this short, such as a quantity or a country's code. */
const SHORT_OPTION = 2;

export function refuseOtherTargets({ ref, selector, text, role }: Target, blackout: Blackout): void {
  const allowed =
    (ref ?? selector ?? text) !== undefined &&
    (selector === undefined || !blackout.judgeSelector(parseRestrictedSelector(selector)).hasHiddenWord) &&
    (text === undefined || blackout.canMatch(text)) &&
    (role === undefined || ROLES.includes(role));
  if (!allowed) throw refusal('SELECTOR_REFUSED');
}

/** The candidates that read just as `wanted` does, or else those that have its words. */
function best<T>(candidates: T[], reads: (candidate: T) => string, wanted: string): T[] {
  const read = candidates.map((candidate) => ({ candidate, words: reads(candidate) }));
  const exact = read.filter(({ words }) => words === wanted);
  return (exact.length ? exact : read.filter(({ words }) => ` ${words} `.includes(` ${wanted} `))).map(
    ({ candidate }) => candidate,
  );
}

/** Whether the extension may look for the target by itself, as no match can depend on a value. */
function isHarmless({ text, selector = '' }: Target, blackout: Blackout): boolean {
  return text === undefined && !blackout.judgeSelector(selector).isNew;
}

/** The elements that match, `nth` aside. */
async function matchesOf({ text, nth: _nth, ...among }: Target, call: BlackoutCall): Promise<Match[]> {
  const { extension, blackout, scope, signal } = call;
  const request = { ...scope, among, closedOrigins: blackout.judgeSelector(among.selector ?? '').closedOrigins };
  if (text === undefined) return (await extension.matchingRefs(request, { signal })).map((ref) => ({ ref }));
  const wordings = await extension.wordings(request, { signal });
  return best(wordings, (wording) => blackout.reduce(wording.text), blackout.reduce(text));
}

export async function countOf(target: Target, call: BlackoutCall): Promise<number> {
  if (isHarmless(target, call.blackout))
    return call.extension.count({ ...call.scope, target }, { signal: call.signal });
  const { length } = await matchesOf(target, call);
  return target.nth === undefined ? length : Number(target.nth < length);
}

export async function waitForCount(target: Target, visible: boolean, ms: number, call: BlackoutCall): Promise<void> {
  const deadline = Date.now() + ms;
  while ((await countOf(target, call)) > 0 !== visible) {
    if (Date.now() >= deadline) throw refusal('TIMEOUT');
    await sleep(POLL_MS, call.signal);
  }
}

/** A target that the extension may look for by itself. */
export async function resolveTarget(target: Target, call: BlackoutCall): Promise<Target> {
  if (isHarmless(target, call.blackout)) return target;
  for (const deadline = Date.now() + TARGET_WAIT_MS; ; await sleep(POLL_MS, call.signal)) {
    const matches = await matchesOf(target, call);
    // A heading often has the same words as the button below it.
    const controls = matches.filter(({ isControl }) => isControl);
    const choice = target.nth === undefined && controls.length ? controls : matches;
    if (target.nth === undefined && choice.length > 1) throw refusal('TARGET_AMBIGUOUS');
    const match = choice[target.nth ?? 0];
    if (match) return { ref: match.ref };
    if (Date.now() >= deadline) throw refusal('TARGET_NOT_FOUND');
  }
}

/** A select of countries or regions lists them all, whichever was filled, so its options keep their names. */
export function optionWords(labels: string[], reduce: (text: string) => string, purpose: string | undefined): string[] {
  return labels.map((label) =>
    purpose === 'country' || purpose === 'address-level1' ? reduceText(label) : reduce(label),
  );
}

/** A fill's field and text. For a select, the text becomes the label of the option that reads so. */
export async function resolveFill(
  target: Target,
  text: string,
  call: BlackoutCall,
): Promise<{ target: Target; text: string }> {
  const { extension, blackout, signal } = call;
  const request = { ...call.scope, target: await resolveTarget(target, call) };
  const { ref, purpose, options } = await extension.optionsOf(request, { signal });
  if (!options || text.length <= SHORT_OPTION) return { target: { ref }, text };
  const [wanted = '', ...words] = optionWords([text, ...options], (label) => blackout.reduce(label), purpose);
  const isReadable = blackout.canMatch(text) || (isVocabularyText(text) && wanted === reduceText(text));
  const [index, other] = isReadable ? best([...options.keys()], (at) => words[at] ?? '', wanted) : [];
  const label = index === undefined || other !== undefined ? undefined : options[index];
  if (label === undefined) throw refusal('TARGET_NOT_ACTIONABLE');
  return { target: { ref }, text: label };
}

/** Refuses an action that could make a form pass a filled secret on. A fill's target is a ref by now. */
export async function refuseForwarding(action: Action, { extension, scope, signal }: TabCall): Promise<void> {
  const typing = action.kind === 'fill' ? { ref: action.target.ref ?? '', text: action.text } : undefined;
  if (await extension.wouldForward({ ...scope, typing }, { signal })) throw refusal('ORIGIN_NOT_ALLOWED');
}
