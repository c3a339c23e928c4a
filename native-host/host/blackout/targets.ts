// Targets in a blackout. Text is matched against reduced text only: a match against the page's own would let an
// agent ask about a value a few letters at a time.

import { type Action, TARGET_WAIT_MS } from '../../../protocol/calls/act.ts';
import type { SeenOption, SeenSelect } from '../../../protocol/calls/secrets.ts';
import { CONTROL_ROLES } from '../../../protocol/model/control-roles.ts';
import type { Target } from '../../../protocol/model/target.ts';
import { sleep } from '../../../protocol/rpc/waiting.ts';
import { isVocabularyText, reduceText } from '../../redact/vocabulary.ts';
import type { TabCall } from '../../tools/context.ts';
import { type Filled, priceIn } from './amounts.ts';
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
    return (await call.extension.count({ ...call.scope, target }, { signal: call.signal })).count;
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

/**
 * Options as an agent reads them. A select of countries or regions lists them all, whichever was filled, so its options
 * keep their names.
 */
export function optionWords(
  labels: string[],
  filled: Filled,
  purpose: string | undefined,
  hasPrices: boolean,
): string[] {
  return labels.map((label) => {
    const words = purpose === 'country' || purpose === 'address-level1' ? reduceText(label) : filled.reduce(label);
    const price = hasPrices && priceIn(label, filled);
    return price ? `${price} ${words}` : words;
  });
}

/** The one option that reads as `text`: as an observation shows it, as it did before the first fill, or by its words. */
function optionReading(text: string, select: SeenSelect, blackout: Blackout): SeenOption | undefined {
  const { ref, origin, purpose, options } = select;
  const earlier = blackout.earlierLabels.option(ref, text);
  const kept = options.find((option) => option.ref === earlier?.ref);
  if (kept) return kept;
  const labels = options.map(({ label }) => label);
  const hasPrices = blackout.listedOrigin(origin) !== undefined && !blackout.hidesAmounts;
  const shown = optionWords(labels, blackout.filled, purpose, hasPrices);
  const priced = options.filter((_, at) => /\d/.test(text) && shown[at] === text);
  const [wanted = '', ...words] = optionWords([text, ...labels], blackout.filled, purpose, false);
  const isReadable = blackout.canMatch(text) || (isVocabularyText(text) && wanted === reduceText(text));
  const worded = isReadable ? best([...options.keys()], (at) => words[at] ?? '', wanted).map((at) => options[at]) : [];
  const [option, other] = priced.length ? priced : worded;
  return other ? undefined : option;
}

/** A fill's field and text. For a select, the text becomes the label of the option that reads so. */
export async function resolveFill(
  target: Target,
  text: string,
  call: BlackoutCall,
): Promise<{ target: Target; text: string }> {
  const { extension, blackout, signal } = call;
  const request = { ...call.scope, target: await resolveTarget(target, call) };
  const { ref, select } = await extension.optionsOf(request, { signal });
  if (!select || text.length <= SHORT_OPTION) return { target: { ref }, text };
  const option = optionReading(text, select, blackout);
  if (!option) throw refusal('TARGET_NOT_ACTIONABLE');
  return { target: { ref }, text: option.label };
}

/** Refuses an action that could make a form pass a filled secret on. A fill's target is a ref by now. */
export async function refuseForwarding(action: Action, { extension, scope, signal }: TabCall): Promise<void> {
  const typing = action.kind === 'fill' ? { ref: action.target.ref ?? '', text: action.text } : undefined;
  if (await extension.wouldForward({ ...scope, typing }, { signal })) throw refusal('ORIGIN_NOT_ALLOWED');
}
