import type { ConsoleEntry } from '../../../protocol/model/console.ts';
import { isClosedTo } from '../../../protocol/model/sites.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import { SIDE_ANSWER_MS } from '../../messages/page-calls.ts';
import type { LoggedEntry } from '../../messages/page-events/console-log.ts';
import type { Job } from '../job/job.ts';
import { SourceFiles } from '../sources/source-files.ts';

export type CountedEntry = LoggedEntry & Pick<ConsoleEntry, 'count'>;

const PLACE = /\b(https?:\/\/[^\s()]+):(\d+):(\d+)/g;

/** The entry with its own place, and those in its text, as the page's author wrote them. */
async function mapped(entry: CountedEntry, files: SourceFiles): Promise<CountedEntry> {
  const { text, url, line, column } = entry;
  const [own, ...inText] = await Promise.all([
    url && line && column ? files.original({ url, line, column }) : undefined,
    ...[...text.matchAll(PLACE)].map(([, script = '', row, at]) =>
      files.original({ url: script, line: Number(row), column: Number(at) }),
    ),
  ]);
  const mappedText = text.replace(PLACE, (asLogged) => {
    const place = inText.shift();
    return place ? `${place.url}:${place.line}:${place.column}` : asLogged;
  });
  return { ...entry, ...own, text: mappedText };
}

/** The entries as the host gets them. One whose source maps do not come in time keeps the places that the browser gave. */
export function withOriginalPlaces(
  entries: CountedEntry[],
  { tab, browserTab, policy }: Job,
  isWorthFetching: (script: string) => boolean = () => true,
): Promise<ConsoleEntry[]> {
  const files = new SourceFiles(
    tab.history,
    browserTab.url ?? '',
    (url) => !isClosedTo(policy, url) && isWorthFetching(url),
  );
  return Promise.all(
    entries.map(async (logged) => {
      const { at, column: _column, ...entry } = (await within(SIDE_ANSWER_MS, mapped(logged, files))) ?? logged;
      return { ...entry, time: new Date(at).toISOString() };
    }),
  );
}
