// A page's console as either browser's driver gives it.
import type { ConsoleEntry, ConsoleLevel } from '../../../protocol/model/console.ts';

/** Far more than an answer shows of an entry, so that secrets are taken out before the text is cut. */
export const MAX_LOGGED_CHARS = 10_000;

export const MAX_STACK_LINES = 5;

export interface LoggedEntry extends Omit<ConsoleEntry, 'count' | 'time'> {
  /** In milliseconds since the epoch. */
  at: number;
  column?: number;
}

export type LoggedPlace = Pick<LoggedEntry, 'url' | 'line' | 'column'>;

/** Of the callers of `console`, innermost first, the page's own. Libraries and development servers wrap `console`. */
export const ownPlace = (callers: LoggedPlace[]): LoggedPlace =>
  callers.find(({ url }) => url && !/\/(node_modules|@vite)\//.test(url)) ?? callers[0] ?? {};

/** The methods of `console` that are listed, each with its level. */
export const CONSOLE_METHODS = {
  error: 'error',
  assert: 'error',
  warn: 'warning',
  log: 'info',
  info: 'info',
  dir: 'info',
  table: 'info',
  trace: 'info',
  debug: 'debug',
} as const satisfies Record<string, ConsoleLevel>;

export interface ConsoleArgument {
  text: string;
  isString: boolean;
}

/** The text of one call of `console`, with the placeholders of its first argument filled. `%c` only sets a style. */
export function consoleText([first, ...rest]: ConsoleArgument[]): string {
  const fill = (placeholder: string): string => {
    if (placeholder === '%%') return '%';
    const next = rest.shift();
    return next && placeholder === '%c' ? '' : (next?.text ?? placeholder);
  };
  const start = first?.isString && rest.length ? first.text.replace(/%[sdifoOc%]/g, fill) : (first?.text ?? '');
  return [start, ...rest.map(({ text }) => text)].join(' ');
}
