// Staying signed in. A session that fills a `--stay-signed-in` password stays blacked out to its end. Then the cookies
// of the token's origins are sealed in the vault, and a later private browser can start with them. Nothing was filled
// in that browser, so it can see. The keeper reads and sets the cookies, and they never pass through a client.
//
// No answer says whether a cookie was left out for holding a filled value, as that would depend on the value.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { ignoring } from '../../../protocol/rpc/debug-log.ts';
import { failureOf, TabshotError } from '../../../protocol/rpc/errors.ts';
import { within } from '../../../protocol/rpc/waiting.ts';
import { log } from '../../home/log.ts';
import type { Keeper, SealedSignIns, SignInState } from '../../link/client-calls.ts';
import { type Cookie, cookieKey, isCookieOf } from '../../link/cookies.ts';
import { valueFinder } from '../../redact/encoded-values.ts';
import type { Observation } from '../../tools/context.ts';
import { changeSignIn, changeToken, readToken } from '../../vault/store.ts';
import { isSameAccount, isSignedIn, type SignIn, type Token } from '../../vault/token.ts';

/** For a step that the sign-in can do without. */
const BRIEF_MS = 3000;

/** A fill of a password that stays signed in. */
interface Attempt {
  token: Token;
  /** They are read only when there is an earlier sign-in to lose. */
  cookiesBefore: Cookie[];
  /** Since the fill, a page of the token's origins was seen that asks for no password or code. */
  isPastForm: boolean;
}

const isCard = ({ kind }: Token): boolean => kind.startsWith('cc-');

const isOtherPassword = (filled: Token, token: Token): boolean =>
  filled.kind === 'current-password' && filled.name !== token.name;

const shareOrigin = (one: Token, other: Token): boolean => one.origins.some((origin) => other.origins.includes(origin));

function showsNoSignInForm({ page, loading, pending, formGone, errorText, controls }: Observation): boolean {
  const asks = controls.some(({ purpose }) => purpose === 'current-password' || purpose === 'one-time-code');
  const isUnderWay = (loading || pending) && !formGone;
  return page === 'signed-in' || !(asks || isUnderWay || errorText || page === 'error' || page === 'challenge');
}

/** Sites give a browser a new cookie when it signs in. */
function seemsToHaveWorked({ isPastForm, cookiesBefore }: Attempt, cookies: Cookie[]): boolean {
  const before = new Map(cookiesBefore.map((cookie) => [cookieKey(cookie), cookie.value]));
  return isPastForm && cookies.some((cookie) => before.get(cookieKey(cookie)) !== cookie.value);
}

/** The sign-ins of one private browser. */
export class SignIns {
  /** Every token that was filled, in order, with the text that was typed as its value. */
  readonly #filled: Token[] = [];
  readonly #attempts = new Map<string, Attempt>();
  /** The sign-in that the browser started with. */
  #restored: { token: Token; signIn: SignIn } | undefined;
  #sealed: Promise<SealedSignIns> | undefined;
  /** The session has asked to start signed in, whatever has come of that. */
  wasRestored = false;

  constructor(private readonly browser: { keeper: Keeper | undefined }) {}

  /** Gives the browser a token's sealed cookies. */
  async restore(name: string): Promise<SignInState> {
    this.wasRestored = true;
    const token = await readToken(name);
    const { signIn } = token;
    if (!token.staySignedIn) {
      throw new TabshotError(
        'INVALID_INPUT',
        'That token does not stay signed in. Only the user can allow it, for a password, with `tabshot vault add --stay-signed-in`.',
      );
    }
    if (!signIn) return 'none';
    const cookies = signIn.cookies.filter(({ expires = Number.POSITIVE_INFINITY }) => expires > Date.now());
    await Promise.all([this.#keeper.setCookies({ cookies }), this.#keeper.expectSealing({})]);
    this.#restored = { token, signIn };
    return isSignedIn(token) ? 'restored' : 'expired';
  }

  /** Call it before the token's value is sent. Gives warnings for the fill's answer. */
  async beforeFill(token: Token): Promise<string[]> {
    if (this.#sealed) throw new TabshotError('CANCELLED', 'The session has ended.');
    this.#filled.push(token);
    if (token.staySignedIn && !this.#attempts.has(token.name)) await this.#beginAttempt(token);
    const restored = this.#restored;
    if (!restored || !isOtherPassword(token, restored.token) || !shareOrigin(token, restored.token)) return [];
    // The sealed cookies name the same session on the server, which is about to hold another account.
    await changeSignIn(restored.signIn.id, () => undefined);
    this.#restored = undefined;
    return [`${restored.token.name} is signed out for later sessions, so that none can see what this fill leads to.`];
  }

  /** Once the page is past a sign-in form, this gives the agent's way on. */
  noteObservation(observation: Observation): string | undefined {
    if (!showsNoSignInForm(observation)) return undefined;
    const passed = [...this.#attempts.values()].filter(({ token }) =>
      token.origins.some((origin) => origin === observation.origin),
    );
    for (const attempt of passed) attempt.isPastForm = true;
    const name = passed.at(-1)?.token.name;
    if (!name || this.#filled.some(isCard)) return undefined;
    return `To see the site signed in: session_start {private: true, signedIn: "${name}"}, then open the page again.`;
  }

  /** Call it when the session has ended. It works once however often it is called, and never rejects. */
  seal(): Promise<SealedSignIns> {
    this.#sealed ??= this.#sealAll();
    return this.#sealed;
  }

  async #beginAttempt(token: Token): Promise<void> {
    await this.#keeper.expectSealing({});
    const cookies = this.#isOtherSignInOf(token)
      ? await within(BRIEF_MS, this.#cookiesOf(token)).catch(ignoring('the pages alone tell whether it worked'))
      : undefined;
    this.#attempts.set(token.name, { token, cookiesBefore: cookies ?? [], isPastForm: false });
  }

  /** Whether the token has a sign-in that this browser did not start with. One that it did is in its cookies still. */
  #isOtherSignInOf(token: Token): boolean {
    return isSignedIn(token) && token.signIn?.id !== this.#restored?.signIn.id;
  }

  async #sealAll(): Promise<SealedSignIns> {
    const result: SealedSignIns = { signedIn: [], warnings: [] };
    if (!this.#attempts.size && !this.#restored) return result;
    const failed = (name: string) => (error: unknown) => {
      // The error's own message could quote a cookie.
      const { code } = failureOf(error);
      log(`a sign-in was not sealed: ${code}`);
      result.warnings.push(`The cookies of ${name} could not be sealed (${code}). Sign in again if its form shows.`);
    };
    for (const attempt of this.#attempts.values())
      await this.#sealAttempt(attempt, result).catch(failed(attempt.token.name));
    const restored = this.#restored;
    if (restored && !this.#attempts.has(restored.token.name))
      await this.#renew(restored).catch(failed(restored.token.name));
    return result;
  }

  async #sealAttempt(attempt: Attempt, { signedIn, warnings }: SealedSignIns): Promise<void> {
    const { token } = attempt;
    const notKept = (reason: string): void =>
      void warnings.push(`The sign-in of ${token.name} was not kept: ${reason}.`);
    if (this.#filled.some(isCard)) return notKept('a card was filled');
    const cookies = await this.#cookiesOf(token);
    if (!cookies.length) return notKept('the site set no cookie');
    if (this.#mayBeOfOtherAccount(token, cookies)) return notKept('another password was filled on the same site');
    const hasWorked = seemsToHaveWorked(attempt, cookies);
    const signIn = this.#signInOf(cookies);
    await changeToken(token.name, (stored) => {
      if (!isSameAccount(stored, token)) notKept('the token was changed meanwhile');
      else if (!hasWorked && this.#isOtherSignInOf(stored)) {
        notKept(
          'it does not seem to have finished, so the earlier one stays. If that has expired, sign in within a session that has signedIn',
        );
      } else {
        signedIn.push(token.name);
        if (!hasWorked)
          warnings.push(`The sign-in of ${token.name} may not have finished, so its form may show again.`);
        return { ...stored, signIn };
      }
      return stored;
    });
  }

  /** Sites rotate their cookies, after which the sealed ones are dead. A browser that could see adds no new cookie. */
  async #renew(restored: { token: Token; signIn: SignIn }): Promise<void> {
    const stateOf = (cookie: Cookie): string =>
      `${cookieKey(cookie)} ${Math.floor((cookie.expires ?? 0) / 1000)} ${cookie.value}`;
    const sealed = restored.signIn.cookies;
    const [keys, states] = [new Set(sealed.map(cookieKey)), new Set(sealed.map(stateOf))];
    const cookies = (await this.#cookiesOf(restored.token)).filter((cookie) => keys.has(cookieKey(cookie)));
    if (cookies.length === sealed.length && cookies.every((cookie) => states.has(stateOf(cookie)))) return;
    if (this.#mayBeOfOtherAccount(restored.token, cookies)) return;
    // Cookies that have all expired stay as the record that there was a sign-in.
    if (!cookies.length && !isSignedIn(restored.token)) return;
    const { id } = restored.signIn;
    const renewed = cookies.length ? { ...this.#signInOf(cookies), id } : undefined;
    // If another session has renewed them meanwhile, this browser's are the stale ones.
    await changeSignIn(id, (stored) => (isDeepStrictEqual(stored, restored.signIn) ? renewed : stored));
  }

  /** Cookies do not say whose they are. Of two accounts on one origin that both stay signed in, the later one has them. */
  #mayBeOfOtherAccount(token: Token, cookies: Cookie[]): boolean {
    const lastFill = this.#filled.findLastIndex(({ name }) => name === token.name);
    return this.#filled.some(
      (other, index) =>
        isOtherPassword(other, token) &&
        (other.staySignedIn
          ? index > lastFill && shareOrigin(other, token)
          : cookies.some((cookie) => isCookieOf(cookie, other.origins))),
    );
  }

  #signInOf(cookies: Cookie[]): SignIn {
    const holdsValue = valueFinder(this.#filled.map(({ value }) => value));
    const last = Math.max(...cookies.map(({ expires = Number.POSITIVE_INFINITY }) => expires));
    return {
      id: randomUUID(),
      expires: Number.isFinite(last) ? last : undefined,
      cookies: cookies.filter(({ name, value }) => !holdsValue(name) && !holdsValue(value)),
    };
  }

  #cookiesOf({ origins }: Token): Promise<Cookie[]> {
    return this.#keeper.readCookies({ origins });
  }

  get #keeper(): Keeper {
    const { keeper } = this.browser;
    if (!keeper) throw new TabshotError('PRIVATE_SESSION_REQUIRED', 'Only a private browser can stay signed in.');
    return keeper;
  }
}
