/** What has come of an agent's script: its value as JSON, which `undefined` has none of, or why there is none. */
export interface ScriptOutcome {
  json?: string;
  fault?: 'threw' | 'late' | 'too large' | 'no JSON' | 'other page' | 'forbidden';
  message?: string;
}

/** The page's own. */
declare const location: { origin: string };

/**
 * Runs in the page's own world. The browser is sent this function as text, so it uses nothing from outside itself. The
 * script calls `check` in each of its loops and functions, which is all that can stop it in Firefox.
 */
export async function runScript(
  script: (check: () => void) => Promise<unknown>,
  { origin, ms, maxChars }: { origin: string; ms: number; maxChars: number },
): Promise<ScriptOutcome> {
  if (location.origin !== origin) return { fault: 'other page' };
  const [late, tooLarge] = [new Error('tabshot has stopped this script, as it ran for too long.'), new Error()];
  let deadline = Date.now() + ms;
  function check(): void {
    if (Date.now() > deadline) throw late;
  }
  const messageOf = (error: unknown): string =>
    (error instanceof Error || typeof error !== 'object' ? `${error}` : `${JSON.stringify(error)}`).slice(0, 10_000);

  let charsLeft = maxChars;
  function asJson(key: string, value: unknown): unknown {
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    charsLeft -= key.length + 2 + (typeof value === 'string' ? value.length : 2);
    if (charsLeft < 0) throw tooLarge;
    if (
      /^(BigInt|Symbol|\w*Function|RegExp|Error|DOMException)$/.test(kind) ||
      (kind === 'Number' && !Number.isFinite(value))
    )
      return String(value);
    if (/^(Map|Set|NodeList|HTMLCollection|DOMTokenList|Headers|FormData|URLSearchParams)$/.test(kind))
      return Array.from(value as Iterable<unknown>);
    // An element has no members of its own, or those of a framework, which lead to the whole app.
    if (kind.endsWith('Element')) return /^<[^>]{0,500}>?/.exec(Reflect.get(Object(value), 'outerHTML'))?.[0];
    return value;
  }

  let timer: ReturnType<typeof setTimeout> | undefined;
  let value: unknown;
  try {
    value = await Promise.race([script(check), new Promise((_, stop) => (timer = setTimeout(stop, ms, late)))]);
  } catch (error) {
    if (error === late) return { fault: 'late' };
    deadline = Infinity;
    return { fault: 'threw', message: messageOf(error) };
  } finally {
    clearTimeout(timer);
  }
  // What the script has left behind, such as a listener, runs on as any code of the page.
  deadline = Infinity;
  try {
    return { json: JSON.stringify(value, asJson) };
  } catch (error) {
    return error === tooLarge ? { fault: 'too large' } : { fault: 'no JSON', message: messageOf(error) };
  }
}
