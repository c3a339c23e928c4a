// Pages log what is typed into them: the whole form on a submit, or the field's value at each key.
import { GAP, patternOf } from '../../../protocol/redact/redactor.ts';
import type { LoggedEntry } from '../../messages/page-events/console-log.ts';

export const BLOCKED_SITE = '(a site in blockedHosts)';

/**
 * The entries without `secrets`. A statement that has logged one may have logged its beginning earlier, key by key. So
 * all of that statement's entries that begin alike end where the secret began, whatever they hold there.
 */
export function withoutSecrets(entries: LoggedEntry[], secrets: string[]): LoggedEntry[] {
  const pattern = patternOf(secrets);
  const statementOf = ({ url, line }: LoggedEntry): string => `${url}:${line}`;
  const leads = new Map<string, Set<string>>();
  for (const entry of entries) {
    const at = entry.source === 'console' ? entry.text.search(pattern) : -1;
    if (at >= 0)
      leads.set(statementOf(entry), (leads.get(statementOf(entry)) ?? new Set()).add(entry.text.slice(0, at)));
  }
  return entries.map((entry) => {
    const isBeginning = entry.source === 'console' && entry.text.search(pattern) < 0;
    const own = isBeginning ? [...(leads.get(statementOf(entry)) ?? [])] : [];
    const lead = own.find((start) => entry.text.startsWith(start));
    const text = lead === undefined ? entry.text.replace(pattern, GAP) : lead + GAP;
    return { ...entry, text, url: entry.url?.replace(pattern, GAP) };
  });
}
