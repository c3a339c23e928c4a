import type { LoggedEntry } from '../../messages/page-events/console-log.ts';
import type { SourceFiles } from '../sources/source-files.ts';

const PLACE = /\b(https?:\/\/[^\s()]+):(\d+):(\d+)/g;

/** The entry with its own place, and those in its text, as the page's author wrote them. */
export async function withOriginalPlaces<Entry extends LoggedEntry>(entry: Entry, files: SourceFiles): Promise<Entry> {
  const { text, url, line, column } = entry;
  const [own, ...inText] = await Promise.all([
    url && line && column ? files.original({ url, line, column }) : undefined,
    ...[...text.matchAll(PLACE)].map(([, script = '', row, at]) =>
      files.original({ url: script, line: Number(row), column: Number(at) }),
    ),
  ]);
  const mapped = text.replace(PLACE, (asLogged) => {
    const place = inText.shift();
    return place ? `${place.url}:${place.line}:${place.column}` : asLogged;
  });
  return { ...entry, ...own, text: mapped };
}
