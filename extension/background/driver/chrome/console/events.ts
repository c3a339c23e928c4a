// The events of the DevTools protocol that make up a console, as entries.

import type { ConsoleLevel } from '../../../../../protocol/model/console.ts';
import { CONSOLE_METHODS, consoleText, type LoggedEntry } from '../../../../messages/page-events/console-log.ts';
import type { EventOf } from '../protocol.ts';
import type { RemoteValue } from './remote-values.ts';

/** An entry whose values have yet to be put into words. */
export interface HeardEntry extends Omit<LoggedEntry, 'text'> {
  /** The JavaScript context that it came from. The browser's own messages name none. */
  context?: number;
  values: RemoteValue[];
  textOf: (texts: string[]) => string;
}

/** The protocol calls `console.warn` "warning". */
const LEVELS: Record<string, ConsoleLevel> = { ...CONSOLE_METHODS, warning: 'warning' };

/** The protocol counts lines from zero. */
const placeOf = ({ url, lineNumber }: { url?: string; lineNumber?: number } = {}): Pick<LoggedEntry, 'url' | 'line'> =>
  url ? { url, line: lineNumber === undefined ? undefined : lineNumber + 1 } : {};

export function fromCall(call: EventOf<'Runtime.consoleAPICalled'>): HeardEntry | undefined {
  const { type, args, executionContextId: context, timestamp: at, stackTrace } = call;
  const level = LEVELS[type];
  const textOf = (texts: string[]): string =>
    (type === 'assert' ? 'Assertion failed: ' : '') +
    consoleText(texts.map((text, index) => ({ text, isString: args[index]?.type === 'string' })));
  const caller = stackTrace?.callFrames.find(({ url }) => !url?.startsWith('chrome-extension:'));
  return level && { level, source: 'console', at, context, values: args, textOf, ...placeOf(caller) };
}

export function fromException({
  timestamp: at,
  exceptionDetails: details,
}: EventOf<'Runtime.exceptionThrown'>): HeardEntry {
  const { text, exception, executionContextId: context = 0 } = details;
  // A replayed event's text already has the error's first line.
  const textOf = ([thrown]: string[]): string =>
    thrown === undefined ? text : `${/^Uncaught( \(in promise\))?/.exec(text)?.[0] ?? 'Uncaught'} ${thrown}`;
  const values = exception ? [exception] : [];
  return { level: 'error', source: 'exception', at, context, values, textOf, ...placeOf(details) };
}

export function fromLog({ entry }: EventOf<'Log.entryAdded'>): HeardEntry {
  return {
    level: entry.level === 'verbose' ? 'debug' : entry.level,
    source: entry.source === 'network' ? 'request' : entry.source === 'worker' ? 'console' : 'browser',
    at: entry.timestamp,
    values: [],
    textOf: () => entry.text,
    ...placeOf(entry),
  };
}
