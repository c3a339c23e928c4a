// The file and the line of each rule that an inspection names. A line is given only where the rule was found at it.
import { isLoopback } from '../../../protocol/model/sites.ts';
import type { Inspected, RuleFacts, SheetFacts } from '../../messages/inspect-calls.ts';
import type { RequestHistory } from '../tab/request-history.ts';
import { ruleAmong, rulesIn, type WrittenRule } from './css-text.ts';
import { originalOf, type SourceFiles } from './source-files.ts';
import { filePathOf, rulesOfViteFile } from './vite-files.ts';

type Page = Pick<Inspected, 'url' | 'viteClient'> & { files: SourceFiles; history: RequestHistory };
type Placer = (rule: RuleFacts) => Promise<string>;

/** A file of the page's own server goes by its path. */
export function fileName(url: string, pageUrl: string): string {
  const address = URL.parse(url);
  if (!address) return url;
  if (address.protocol === 'file:') return filePathOf(address.pathname);
  if (address.origin === URL.parse(pageUrl)?.origin) return address.pathname.replace(/^\/@fs(?=\/)/, '');
  return url.replace(/[?#].*/, '');
}

function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

function vitePlacer(
  file: string,
  { url, viteClient, files }: Page,
): (rule: RuleFacts, built?: WrittenRule) => Promise<string> {
  const written = once(() => rulesOfViteFile(file, new URL(viteClient ? '..' : '/', viteClient ?? url), files));
  return async (rule, built) => {
    const rules = await written();
    // A tool such as Tailwind adds rules of its own, which may have the same selector.
    const same = rules.filter(({ key, body }) => key === built?.key && body === built.body);
    const found = ruleAmong(rules, rule) ?? (same.length === 1 ? same[0] : undefined);
    return found ? `${found.file}:${found.line}` : file;
  };
}

/**
 * How many lines of the page come before a `<style>` element's text. Only a developer's own server is asked for the
 * page again, and not with a query, which may be an order. */
async function linesBefore(text: string, { url, history, files }: Page): Promise<number | undefined> {
  const address = url.replace(/#.*/, '');
  const kept = history.all.findLast(
    (request) => request.type === 'document' && request.url.replace(/#.*/, '') === address,
  );
  const linesIn = (html = ''): number | undefined => {
    const [before, after] = html.replace(/\r\n?/g, '\n').split(`>${text}<`);
    return after === undefined ? undefined : (before ?? '').split('\n').length - 1;
  };
  const known = linesIn(kept?.responseBody && 'text' in kept.responseBody ? kept.responseBody.text : undefined);
  return known ?? (isLoopback(url) && !address.includes('?') ? linesIn(await files.text(address, /html/)) : undefined);
}

async function placerOf({ href, text: own, viteFile }: SheetFacts, page: Page): Promise<Placer> {
  if (!href && !own?.trim()) return async () => 'a sheet that a script has made';
  if (href && !href.startsWith('http')) return async () => `a ${href.slice(0, href.indexOf(':'))}: address`;
  const text = own ?? (await page.files.text(href ?? '', /css/)) ?? '';
  const file = viteFile?.replace(/\?.*/, '');
  const map = await page.files.mapIn(text, href ?? (file ? `file:///${file.replace(/^\//, '')}` : page.url));
  const rules = rulesIn(text);
  const inVite = file && vitePlacer(file, page);
  const linesAbove = once(() => (href ? 0 : linesBefore(text, page)));
  return async (rule) => {
    const built = ruleAmong(rules, rule);
    const original = map && built && originalOf(map, built);
    // Tailwind maps the rules that it generates to its own package.
    if (original && !(inVite && /node_modules\/tailwindcss\//.test(original.url)))
      return `${fileName(original.url, page.url)}:${original.line}`;
    if (inVite) return inVite(rule, built);
    const above = built && (await linesAbove());
    const name = fileName(href ?? page.url, page.url);
    if (built && above !== undefined) return `${name}:${above + built.line}`;
    return href ? name : `a <style> element of ${name}`;
  };
}

export async function placesOfRules({ rules, sheets }: Inspected, page: Page): Promise<string[]> {
  const placers = await Promise.all(sheets.map((sheet) => placerOf(sheet, page)));
  return Promise.all(rules.map((rule) => placers[rule.sheet]?.(rule) ?? ''));
}
