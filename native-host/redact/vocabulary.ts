// Reduces page text to a fixed list of words. Text is judged in runs between white space, each read whole or not at
// all, so that nothing about a value shows: not its length, its punctuation, or what it is glued to.
import { fold } from './readings.ts';
import { coverage, GAP, type Scrubber, type Span } from './scrubber.ts';
import data from './vocabulary.json';

const MAX_RUN_LENGTH = 80;
/** Marks of an address, an encoding or a masked value, as in "an***@shop.de". One star only means "required". */
const NOT_PROSE = /[@#%&=_\\•●]|\*.*\*/;
const ELISION = /^(?:[cdjlmnst]|qu)'/;

const WORDS = new Set(
  Object.values(data.words)
    .flatMap((groups) => Object.values(groups).flat())
    .flatMap((line) => line.split(' ')),
);
/** Capitals often lose their accents, and ß. */
const BY_FOLDING = new Map([...WORDS].reverse().map((word) => [fold(word), word]));

const PLACES = new Set(WORDS);
for (const groups of Object.values(data.words)) {
  const others = Object.entries(groups).filter(([name]) => name !== 'countries' && name !== 'regions');
  for (const word of others.flatMap(([, lines]) => lines.flatMap((line) => line.split(' ')))) PLACES.delete(word);
}

/** Reduced text without the names of countries and regions. */
export function withoutPlaces(reduced: string): string {
  return reduced.replace(/\S+/g, (word) => (PLACES.has(word) ? GAP : word)).replace(/… (?=…)/g, '');
}

function lookUp(word: string): string | undefined {
  return WORDS.has(word) ? word : BY_FOLDING.get(fold(word));
}

/** A run in the vocabulary's own spelling: "" for bare punctuation, and a gap if any part of it is unknown. */
function read(run: string): string {
  if (!/[\p{L}\p{N}…]/u.test(run)) return '';
  if (run.length > MAX_RUN_LENGTH || NOT_PROSE.test(run)) return GAP;
  const core = run
    .normalize()
    .toLowerCase()
    .replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$|\p{Cf}/gu, '')
    .replaceAll('’', "'")
    .replace(/\p{Pd}/gu, '-');
  const words = core.split('/').flatMap((part) => {
    return lookUp(part) ?? part.split('-').map((piece) => lookUp(piece.replace(ELISION, '')));
  });
  return words.every(Boolean) ? words.join(' ') : GAP;
}

interface Run {
  span: Span;
  reads: string;
}

function runsOf(text: string): Run[] {
  return Array.from(text.matchAll(/\S+/g), ({ 0: run, index }) => ({
    span: [index, index + run.length],
    reads: read(run),
  }));
}

/** A match that starts or ends inside a known word is chance, like "Nora" in "sign in or add", and must not show. */
function* echoes(text: string, runs: Run[], scrubber: Scrubber): Generator<Span> {
  const known = runs.filter(({ reads }) => reads !== GAP).map(({ span }) => span);
  const isKnown = coverage(text.length, known);
  const splitsWord = (at: number): boolean =>
    isKnown(at, at + 1) && /^[\p{L}\p{M}\p{Cf}][\p{L}\p{Cf}]$/u.test(text.slice(Math.max(at - 1, 0), at + 1));
  for (const span of scrubber.spellings(text)) if (!span.some(splitsWord)) yield span;
}

/** The text's vocabulary words in lower case, with one gap for each stretch of anything else, filled values included. */
export function reduceText(text: string, scrubber?: Scrubber): string {
  const runs = runsOf(text);
  const holdsValue = coverage(text.length, scrubber ? echoes(text, runs, scrubber) : []);
  return runs
    .map(({ span, reads }) => (holdsValue(...span) ? GAP : reads))
    .filter(Boolean)
    .filter((reads, index, all) => reads !== GAP || all[index - 1] !== GAP)
    .join(' ');
}

/** Whether a target has words, and only the vocabulary's. It may have gaps, since it may be copied from a label. */
export function isVocabularyText(text: string): boolean {
  const runs = runsOf(text).filter(({ span, reads }) => reads && text.slice(...span) !== GAP);
  return runs.length > 0 && runs.every(({ reads }) => reads !== GAP);
}
