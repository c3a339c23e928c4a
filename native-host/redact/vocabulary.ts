// Reduces page text to a fixed list of words. Text is judged in runs between white space, each read whole or not at
// all, so that nothing about a value shows: not its length, its punctuation, or what it is glued to.
import { fold, GAP } from './readings.ts';
import data from './vocabulary.json';

/** Says whether a word of the vocabulary is to be a gap too. `run` is the text around it as the page has it. */
export type Hides = (word: string, run: string) => boolean;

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

const OTHER_THAN_PLACES = new Set(
  Object.values(data.words)
    .flatMap((groups) => Object.entries(groups))
    .filter(([name]) => name !== 'countries' && name !== 'regions')
    .flatMap(([, lines]) => lines.flatMap((line) => line.split(' '))),
);
/** The words that are in the vocabulary only as names of countries and regions. */
export const PLACES = [...WORDS].filter((word) => !OTHER_THAN_PLACES.has(word));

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

const runsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

/** The text's vocabulary words in lower case, with one gap for each stretch of anything else. */
export function reduceText(text: string, hides: Hides = () => false): string {
  return runsOf(text)
    .map((run) => {
      const reads = read(run);
      return reads !== '' && reads.split(' ').some((word) => hides(word, run)) ? GAP : reads;
    })
    .filter(Boolean)
    .filter((reads, index, all) => reads !== GAP || all[index - 1] !== GAP)
    .join(' ');
}

/** Whether a target has words, and only the vocabulary's. It may have gaps, since it may be copied from a label. */
export function isVocabularyText(text: string): boolean {
  const words = runsOf(text)
    .filter((run) => run !== GAP)
    .map(read)
    .filter(Boolean);
  return words.length > 0 && !words.includes(GAP);
}
