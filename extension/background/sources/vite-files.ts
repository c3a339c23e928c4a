// Vite's development server makes no source maps for CSS unless it is told to. But it names the file that each `<style>`
// element is made from, and gives any file as it was written.
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { rulesIn, type WrittenRule } from './css-text.ts';
import type { SourceFiles } from './source-files.ts';

const MAX_FILES = 50;
/** An import of a package is left out, as only Vite knows where that is. */
const IMPORT = /@import\s*(?:url\(\s*)?["']([^"':]+\.\w+)["']/g;

export type FiledRule = WrittenRule & { file: string };

/** Of a component's file, the styles alone, each on its own line. */
function stylesOf(text: string, path: string): string {
  // Sass and Less also have comments that end with the line.
  const plain = text.replace(/(^|\s)\/\/.*/gm, '$1');
  if (!/\.(vue|svelte|astro|html)$/.test(path)) return plain;
  return plain.replace(/(?:^|<\/style>)[\s\S]*?(?:<style[^>]*>|$)/g, (rest) => rest.replace(/[^\n]/g, ''));
}

/** The rules of a file and of those that it imports, in the order in which Vite puts them together. */
export async function rulesOfViteFile(
  file: string,
  server: URL,
  files: SourceFiles,
  seen = new Set<string>(),
): Promise<FiledRule[]> {
  if (seen.has(file) || seen.size === MAX_FILES) return [];
  seen.add(file);
  const address = new URL(`@fs/${file.replace(/^\//, '')}?raw`, server);
  const script = await files.text(address.href, /script/);
  const parse = async (): Promise<string> => `${JSON.parse(/^export default (".*")/.exec(script ?? '')?.[1] ?? '""')}`;
  const text = stylesOf((await parse().catch(ignoring('it is not Vite that has answered'))) ?? '', file);
  const imported = [...text.matchAll(IMPORT)].map(([, path = '']) => {
    const { pathname } = new URL(path, `file:///${file.replace(/^\//, '')}`);
    return rulesOfViteFile(filePathOf(pathname), server, files, seen);
  });
  return [...(await Promise.all(imported)).flat(), ...rulesIn(text).map((rule) => ({ ...rule, file }))];
}

/** The path of a `file:` address, as its system writes it. */
export const filePathOf = (pathname: string): string => decodeURI(pathname).replace(/^\/(?=[A-Z]:)/i, '');
