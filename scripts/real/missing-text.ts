// Reads a picture with Tesseract, to tell which of the page's words are not in it.
import { execFileSync } from 'node:child_process';
import sharp from 'sharp';

/** Runs in the page. Opacity does not count, as text that waits to fade in belongs in the picture. */
export const VISIBLE_TEXT = `[...document.body.querySelectorAll('*')]
  .filter((element) => element.checkVisibility({ visibilityProperty: true }) && element.getBoundingClientRect().width > 1)
  .flatMap((element) => [...element.childNodes].filter((node) => node instanceof Text).map((node) => node.data))
  .join(' ')`;

/** Shorter words are misread too often. */
const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]{4,}/g) ?? [];

const timesIn = (text: string, word: string): number => text.split(word).length - 1;

function read(image: Buffer): string {
  const env = { ...process.env, OMP_THREAD_LIMIT: '1' };
  const text = execFileSync('tesseract', ['-', '-', '--psm', '11'], { input: image, env, stdio: 'pipe' });
  // Tesseract splits words that have wide letter spacing.
  return String(text).toLowerCase().replace(/ /g, '');
}

/** The words that `text` has more often than the picture does. */
export async function missingWords(picture: string, text: string): Promise<string[]> {
  const { width } = await sharp(picture).metadata();
  const grey = sharp(picture)
    .resize(width * 2)
    .removeAlpha()
    .greyscale();
  // Tesseract wants black on white. Each threshold gives that for some of the page's pairs of colours.
  const versions = [grey.clone().threshold(190), grey.clone().threshold(110), grey.clone().threshold(150).negate()];
  const words = wordsOf(text);
  const readings: string[] = [];
  let missing = [...new Set(words)];
  for (const version of versions) {
    if (missing.length === 0) break;
    readings.push(read(await version.png().toBuffer()));
    const found = (word: string): number => Math.max(...readings.map((reading) => timesIn(reading, word)));
    missing = missing.filter((word) => found(word) < words.filter((other) => other === word).length);
  }
  return missing;
}
