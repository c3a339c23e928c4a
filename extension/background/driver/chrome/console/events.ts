// The events of the DevTools protocol that make up a console, as entries.

import type { Protocol } from 'devtools-protocol';
import type { ConsoleLevel } from '../../../../../protocol/model/console.ts';
import {
  CONSOLE_METHODS,
  consoleText,
  type LoggedEntry,
  type LoggedPlace,
  ownPlace,
} from '../../../../messages/page-events/console-log.ts';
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

/** The protocol counts lines and columns from zero. */
const fromOne = (count: number | undefined): number | undefined => (count === undefined ? undefined : count + 1);

function placeOf({ url, lineNumber, columnNumber }: Partial<Protocol.Runtime.CallFrame> = {}): LoggedPlace {
  return url ? { url, line: fromOne(lineNumber), column: fromOne(columnNumber) } : {};
}

export function fromCall(call: EventOf<'Runtime.consoleAPICalled'>): HeardEntry | undefined {
  const { type, args, executionContextId: context, timestamp: at, stackTrace } = call;
  const level = LEVELS[type];
  const textOf = (texts: string[]): string =>
    (type === 'assert' ? 'Assertion failed: ' : '') +
    consoleText(texts.map((text, index) => ({ text, isString: args[index]?.type === 'string' })));
  const callers = (stackTrace?.callFrames ?? []).filter(({ url }) => !url?.startsWith('chrome-extension:'));
  return level && { level, source: 'console', at, context, values: args, textOf, ...ownPlace(callers.map(placeOf)) };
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
