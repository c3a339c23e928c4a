// What happens in a document between two readings of an agent that acts in it. A toast may have gone by the next
// reading, and a large page cannot be read whole after each action.
import type { Announcement } from '../../../protocol/calls/changes.ts';
import { GAP } from '../../../protocol/redact/redactor.ts';
import { replaceCards } from '../../../protocol/redact/shapes.ts';
import { wordingOf } from '../dom/naming.ts';
import { ancestorsOf } from '../dom/tree.ts';
import { sensitiveValues } from '../sensitive/sensitive-values.ts';

const LIVE_REGION = '[role="alert"], [role="status"], [role="log"], output, [aria-live]:not([aria-live="off"])';
const TOAST = '[class*="toast" i], [class*="snackbar" i]';
const ANNOUNCER = `${LIVE_REGION}, ${TOAST}`;
const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true };
/** A region with more elements than this is a part of the page. */
const MAX_TOAST_ELEMENTS = 40;
const MAX_ANNOUNCEMENTS = 8;
/** Of one batch of mutations, and of all between two readings. */
const MAX_TOUCHED = 100;
/** A class on a larger box says little of what has changed. */
const MAX_RESTYLED_ELEMENTS = 200;

const observer = new MutationObserver(hear);
let isWatching = false;
/** The oldest first, each with the element that said it. */
const said = new Map<string, Element>();
/** What the page was saying at the last reading. It is no news when that is restyled, or drawn anew. */
let showing = new Map<string, Element>();
const touched = new Set<Element>();
let hasMutated = false;

const isSmall = (box: Element, most: number): boolean => box.getElementsByTagName('*').item(most) === null;

function wordsOf(region: Element): string {
  const isToast = region.checkVisibility({ visibilityProperty: true }) && isSmall(region, MAX_TOAST_ELEMENTS);
  // A box with a field may be drawing what that holds.
  return isToast && !region.querySelector('input, textarea') ? replaceCards(wordingOf(region), GAP) : '';
}

function listenTo(region: Element, wasRewritten: boolean): void {
  const words = wordsOf(region);
  const before = showing.get(words);
  if (before && !before.isConnected) showing.set(words, region);
  if (!words || (!wasRewritten && showing.get(words) === region)) return;
  said.delete(words);
  said.set(words, region);
  // A clock in a live region must not push the others out.
  const own = [...said].filter(([, speaker]) => speaker === region);
  const [[oldest = ''] = []] = own.length > MAX_ANNOUNCEMENTS / 2 ? own : said.size > MAX_ANNOUNCEMENTS ? said : [];
  said.delete(oldest);
}

/** A toast with no role and no telling class floats above the page. */
const floats = (box: Element): boolean =>
  box.parentElement === document.body && getComputedStyle(box).position === 'fixed' && !box.querySelector('button');

function hear(records: MutationRecord[]): void {
  const regions = new Set<Element | null>();
  const rewritten = new Set<Element | null>();
  for (const { type, target, addedNodes } of records.slice(-MAX_TOUCHED)) {
    const box = target instanceof Element ? target : target.parentElement;
    const added = [...addedNodes].slice(0, MAX_TOUCHED).filter((node) => node instanceof Element);
    for (const one of added) regions.add(one.matches(ANNOUNCER) || floats(one) ? one : one.querySelector(ANNOUNCER));
    if (!box || box.closest('head')) continue;
    const around = box.closest(LIVE_REGION) ?? box.closest(TOAST);
    regions.add(around);
    if (type === 'characterData' || addedNodes.length > 0) rewritten.add(around);
    hasMutated = true;
    const isTold = added.length === 0 && isSmall(box, type === 'characterData' ? 1 : MAX_RESTYLED_ELEMENTS);
    for (const one of isTold ? [box] : added) if (touched.size < MAX_TOUCHED) touched.add(one);
  }
  for (const region of regions) if (region) listenTo(region, rewritten.has(region));
  for (const [words, region] of showing) if (!region.isConnected || !region.checkVisibility()) showing.delete(words);
}

/** A field's content is no part of the markup. */
function hearInput({ target }: Event): void {
  hasMutated = true;
  if (target instanceof Element) touched.add(target);
}

export function watchChanges(): void {
  if (isWatching) return;
  isWatching = true;
  observer.observe(document, OBSERVED);
  addEventListener('input', hearInput, true);
}

export function stopWatchingChanges(): void {
  isWatching = false;
  observer.disconnect();
  removeEventListener('input', hearInput, true);
  said.clear();
  showing.clear();
  touched.clear();
}

/** What was announced since the last call. With `isFirstReading`, that is also what the page says as it stands. */
export function takeAnnouncements(isFirstReading: boolean): Announcement[] {
  hear(observer.takeRecords());
  if (said.size === 0 && !isFirstReading) return [];
  const regions = [...document.querySelectorAll(ANNOUNCER), ...said.values()].slice(-MAX_TOUCHED);
  showing = new Map(regions.map((region) => [wordsOf(region), region]));
  showing.delete('');
  const all = [...new Set([...said.keys(), ...(isFirstReading ? showing.keys() : [])])].slice(0, MAX_ANNOUNCEMENTS);
  said.clear();
  // A toast's box and the text in it can both match.
  const whole = all.filter((words) => !all.some((other) => other !== words && other.startsWith(`${words} `)));
  // A live region may have drawn a card or a code as it was typed.
  const hidesDigits =
    whole.some((words) => /\d/.test(words)) && sensitiveValues().some((value) => /^[\d\s/-]+$/.test(value));
  return whole.map((words) => ({
    words: hidesDigits ? words.replace(/\d+/g, GAP) : words,
    hasGone: !showing.has(words),
  }));
}

/** The outermost elements that have come or changed since the last call. Undefined if the markup is as it was. */
export function takeTouched(): Element[] | undefined {
  hear(observer.takeRecords());
  if (!hasMutated) return undefined;
  hasMutated = false;
  const outermost = [...touched].filter(
    (element) => element.isConnected && ![...ancestorsOf(element)].some((box) => touched.has(box)),
  );
  touched.clear();
  return outermost;
}
