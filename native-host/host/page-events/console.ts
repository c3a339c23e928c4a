// page_console: the extension's entries, redacted and bounded.
import type { PageName } from '../../../protocol/calls/act.ts';
import type { ConsoleEntry, ConsoleLevel } from '../../../protocol/model/console.ts';
import { redactAddress, redactText } from '../../../protocol/redact/redactor.ts';
import type { ConsoleAnswer, TabCall } from '../../tools/context.ts';

const MAX_ENTRY_CHARS = 1500;
const MAX_URL_CHARS = 300;
const MAX_ANSWER_CHARS = 30_000;

const cut = (text: string, max: number): string =>
  text.length > max ? `${text.slice(0, max).replace(/\p{Cs}$/u, '')}…` : text;

/** The text is cut last, as half a key would no longer be known for one. */
export function publicEntry({ text, url, ...entry }: ConsoleEntry, page: PageName): ConsoleEntry {
  const shownUrl = url && redactAddress(url, page.url);
  const { time, level, source, line, count } = entry;
  return {
    time,
    level,
    source,
    text: cut(redactText(text, page.url), MAX_ENTRY_CHARS),
    url: shownUrl && cut(shownUrl, MAX_URL_CHARS),
    line,
    count,
  };
}

export async function readConsole(
  level: ConsoleLevel,
  { extension, scope, signal }: TabCall,
  pageWasRead: (page: PageName) => Promise<PageName & { warnings: string[] }>,
  memory: { errorsAfter: number } | undefined,
): Promise<ConsoleAnswer> {
  const log = await extension.readConsole({ ...scope, level }, { signal });
  const read = await pageWasRead(log.page);
  if (memory && log.newestAt) memory.errorsAfter = log.newestAt;
  const entries: ConsoleEntry[] = [];
  let room = MAX_ANSWER_CHARS;
  for (const entry of log.entries.toReversed().map((logged) => publicEntry(logged, log.page))) {
    room -= JSON.stringify(entry).length;
    if (room > 0) entries.unshift(entry);
  }
  const truncated = log.truncated || entries.length < log.entries.length;
  const narrow = level === 'error' ? '' : ' With level "error", older errors have room.';
  const cutShort = truncated ? [`Older entries are left out.${narrow}`] : [];
  return { ...read, entries, truncated, warnings: [...log.warnings, ...cutShort, ...read.warnings] };
}
