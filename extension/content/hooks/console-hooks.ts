// Keeps what a Firefox page logs and fails at. Firefox gives extensions no access to its console.
import {
  CONSOLE_METHODS,
  consoleText,
  type LoggedEntry,
  type LoggedPlace,
  MAX_LOGGED_CHARS,
  MAX_STACK_LINES,
  ownPlace,
} from '../../messages/page-events/console-log.ts';
import { describeValue } from '../../messages/page-events/describe-value.ts';
import { type HookCalls, WAIT_PATH } from '../../messages/page-events/hook-calls.ts';
import { replaceFunction, unwrapped } from './page-functions.ts';

/** For each level, so that chatter never pushes out an error. */
const MAX_ENTRIES = 250;

type Entry = Omit<LoggedEntry, 'at'>;

/** The page's own lines of a stack, each as `name@url:line:column`. */
const stackLines = (stack: unknown): string[] =>
  `${stack ?? ''}`.split('\n').filter((line) => line && !line.includes('moz-extension://'));

function placesIn(stack: unknown): LoggedPlace[] {
  return stackLines(stack).map((call) => {
    const [, url, line, column] = /@(.*):(\d+):(\d+)$/.exec(call) ?? [];
    return url ? { url, line: Number(line), column: Number(column) } : {};
  });
}

/** An error gets the start of its stack, as Chrome writes it. */
function describe(value: unknown): string {
  const text = describeValue(value);
  // An object of another site, which lets nothing be read, is only an "Object".
  const isError = text !== 'Object' && /Error|DOMException/.test(Object.prototype.toString.call(value));
  const calls = isError ? stackLines(Reflect.get(Object(value), 'stack')).slice(0, MAX_STACK_LINES) : [];
  return [text, ...calls.map((call) => `    at ${call.replace(/^@/, '').replace(/^([^@:]+)@(.*)/, '$1 ($2)')}`)].join(
    '\n',
  );
}

function uncaught({ error, message, filename, lineno, colno }: ErrorEvent): Entry {
  const hidden = 'A script from another site threw an error. Firefox hides which, unless its tag has `crossorigin`.';
  const thrown = error === null || error === undefined ? message : describe(error);
  const text = message === 'Script error.' ? hidden : `Uncaught ${thrown}`;
  return {
    level: 'error',
    source: 'exception',
    text,
    url: filename || undefined,
    line: lineno || undefined,
    column: colno,
  };
}

/** No request fails when Firefox refuses a module or a style sheet for its type, its integrity or its imports. */
function notLoaded(element: EventTarget | null): Entry | undefined {
  const entry = (text: string, url: string): Entry => ({ level: 'error', source: 'browser', text, url });
  if (element instanceof HTMLLinkElement) return entry('The linked file did not load.', element.href);
  if (!(element instanceof HTMLScriptElement)) return undefined;
  const what = element.type === 'module' ? 'The module, or one that it imports,' : 'The script';
  return entry(`${what} did not load.`, element.src || location.href);
}

function violation(event: SecurityPolicyViolationEvent): Entry {
  const { blockedURI, effectiveDirective, disposition, sourceFile, lineNumber } = event;
  const blocks = disposition === 'enforce';
  const what = /^[\w-]+$/.test(blockedURI) ? `${blockedURI} content` : blockedURI;
  return {
    level: blocks ? 'error' : 'info',
    source: 'browser',
    text: `The page's Content Security Policy (${effectiveDirective}) ${blocks ? 'blocked' : 'would block'} ${what}`,
    url: sourceFile || undefined,
    line: lineNumber || undefined,
  };
}

export function hookConsole(signal: AbortSignal): Pick<HookCalls, 'console'> {
  const fromStart = document.readyState === 'loading' && document.scripts.length === 0;
  const byLevel = new Map<Entry['level'], (LoggedEntry & { order: number })[]>();
  let truncated = false;
  let order = 0;
  function keep(entry: Entry | undefined): void {
    if (!entry) return;
    const kept = byLevel.get(entry.level) ?? [];
    byLevel.set(entry.level, kept);
    kept.push({ ...entry, text: entry.text.slice(0, MAX_LOGGED_CHARS), at: Date.now(), order: order++ });
    if (kept.length > MAX_ENTRIES) truncated = kept.shift() !== undefined;
  }

  for (const [method, level] of Object.entries(CONSOLE_METHODS)) {
    const log = (original: (...args: unknown[]) => unknown, args: unknown[]): unknown => {
      const isAssert = method === 'assert';
      if (isAssert && args[0]) return original(...args);
      const logged = args.slice(isAssert ? 1 : 0);
      const text = consoleText(logged.map((arg) => ({ text: describe(arg), isString: typeof arg === 'string' })));
      const place = ownPlace(placesIn(new Error().stack));
      keep({ level, source: 'console', text: isAssert ? `Assertion failed: ${text}` : text, ...place });
      return original(...args);
    };
    replaceFunction(unwrapped(window).console, method, log, signal);
  }

  function listen<Type extends keyof WindowEventMap>(type: Type, hear: (event: WindowEventMap[Type]) => void): void {
    addEventListener(type, (event) => event.isTrusted && hear(event), { capture: true, signal });
  }
  listen('error', (event: Event) => keep(event instanceof ErrorEvent ? uncaught(event) : notLoaded(event.target)));
  listen('unhandledrejection', ({ reason }) => {
    const text = `Uncaught (in promise) ${describe(reason)}`;
    keep({ level: 'error', source: 'exception', text, ...placesIn(reason?.stack)[0] });
  });
  listen('securitypolicyviolation', (event) => {
    if (event.blockedURI.includes(WAIT_PATH)) event.stopImmediatePropagation();
    else keep(violation(event));
  });

  return {
    console: () => ({
      entries: [...byLevel.values()].flat().sort((a, b) => a.order - b.order),
      since: performance.timeOrigin,
      fromStart,
      truncated,
    }),
  };
}
