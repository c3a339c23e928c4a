import * as z from 'zod';
import { isTokenKind, TOKEN_KINDS, type TokenKind } from '../../protocol/model/token-kinds.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { cookieSchema } from '../link/cookies.ts';
import { parseOrigin } from './origins.ts';
import { parsePage } from './pages.ts';

export const MAX_VALUE_BYTES = 1024;

export const DEFAULT_MAX_SPENDS = 5;
const SPEND_WINDOW_MS = 24 * 60 * 60 * 1000;

const signInSchema = z.object({
  /** It stays the same when the site rotates the cookies. */
  id: z.string(),
  /** When the last cookie expires, counting those that were left out. With a session cookie there is no such time. */
  expires: z.number().optional(),
  cookies: z.array(cookieSchema),
});
export type SignIn = z.output<typeof signInSchema>;

export const tokenSchema = z.object({
  name: z.string(),
  kind: z.enum(TOKEN_KINDS),
  origins: z.array(z.string()),
  frameOrigins: z.array(z.string()),
  /** Ties a card's number to its security code. Those two kinds always have one. */
  card: z.string().optional(),
  /** The starts of the paths that may have it. Without them, any path may. */
  pages: z.array(z.string()).optional(),
  /** How often a card number may be filled in 24 hours. One that 0.1.0 stored has no limit. */
  maxSpends: z.int().optional(),
  staySignedIn: z.boolean().optional(),
  value: z.string(),
  /** When the card number was filled, in milliseconds since 1970. */
  spends: z.array(z.number()).optional(),
  signIn: signInSchema.optional(),
});

export type Token = z.output<typeof tokenSchema>;
/** What may be told of a token. */
export type TokenFacts = Omit<Token, 'value' | 'spends' | 'signIn'> & { spendsLeft?: number; signedIn?: boolean };

export const recentSpends = ({ spends = [] }: Token): number[] =>
  spends.filter((time) => time > Date.now() - SPEND_WINDOW_MS);

export function spendsLeft(token: Token): number | undefined {
  return token.maxSpends && Math.max(0, token.maxSpends - recentSpends(token).length);
}

export const isSignedIn = ({ signIn }: Token): boolean =>
  signIn !== undefined && (signIn.expires ?? Number.POSITIVE_INFINITY) > Date.now();

/** Whether the sign-in that was made with one token may be kept with the other. */
export function isSameAccount(one: Token, other: Token): boolean {
  return (
    one.staySignedIn === other.staySignedIn && one.value === other.value && `${one.origins}` === `${other.origins}`
  );
}

export function factsOf(token: Token): TokenFacts {
  const { name, kind, origins, frameOrigins, card, pages, maxSpends, staySignedIn } = token;
  return {
    name,
    kind,
    origins,
    frameOrigins,
    card,
    pages,
    maxSpends,
    staySignedIn,
    spendsLeft: spendsLeft(token),
    signedIn: staySignedIn && isSignedIn(token),
  };
}

export interface TypedFacts {
  kind: string;
  origin: string[];
  frameOrigin?: string[];
  card?: string;
  page?: string[];
  maxSpends?: number;
  staySignedIn?: boolean;
}

const invalid = (message: string): TabshotError => new TabshotError('INVALID_INPUT', message);

function parseName(what: string, text: string): string {
  const name = text.normalize();
  if (/^[\p{L}\p{N}][\p{L}\p{N}_.@:/-]{0,63}$/u.test(name)) return name;
  throw invalid(`A ${what}'s name is up to 64 letters, digits and _ . @ : / -, and starts with a letter or digit.`);
}

function parseCard(name: string, kind: TokenKind, card: string | undefined): string | undefined {
  if (card !== undefined) {
    if (!kind.startsWith('cc-')) throw invalid(`--card is for the cc- kinds, not for ${kind}.`);
    return parseName('card', card);
  }
  if (kind === 'cc-csc') {
    throw invalid("A security code needs --card: the --card of its number, or that token's name if it was given none.");
  }
  return kind === 'cc-number' ? name : undefined;
}

function parseMaxSpends(kind: TokenKind, maxSpends: number | undefined): number | undefined {
  if (maxSpends === undefined) return kind === 'cc-number' ? DEFAULT_MAX_SPENDS : undefined;
  if (kind !== 'cc-number') throw invalid(`--max-spends is for cc-number, not for ${kind}.`);
  if (!Number.isSafeInteger(maxSpends) || maxSpends < 1) throw invalid('--max-spends is a whole number, 1 or more.');
  return maxSpends;
}

export function parseFacts(typedName: string, typed: TypedFacts): TokenFacts {
  const { kind, origin, frameOrigin = [], card, page, maxSpends, staySignedIn } = typed;
  const name = parseName('token', typedName);
  if (!isTokenKind(kind))
    throw invalid(`There is no kind ${JSON.stringify(kind)}. The kinds: ${TOKEN_KINDS.join(', ')}.`);
  if (staySignedIn && kind !== 'current-password')
    throw invalid(`--stay-signed-in is for current-password, not for ${kind}.`);
  const origins = [...new Set(origin.map(parseOrigin))];
  return {
    name,
    kind,
    origins,
    frameOrigins: [...new Set(frameOrigin.map(parseOrigin))],
    card: parseCard(name, kind, card),
    pages: page && [...new Set(page.map((path) => parsePage(path, origins)))],
    maxSpends: parseMaxSpends(kind, maxSpends),
    staySignedIn,
  };
}

/** A value as it was typed or piped in. No message quotes it. */
export function parseValue(bytes: Uint8Array): string {
  if (bytes.length > MAX_VALUE_BYTES) throw invalid(`The value is longer than ${MAX_VALUE_BYTES} bytes.`);
  let text: string;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw invalid('The value is not UTF-8 text.');
  }
  const value = text.replace(/\r?\n$/, '');
  if (!value.trim()) throw invalid('The value is empty. Type it at the prompt, or pipe it in.');
  if (/[\r\n]/.test(value))
    throw invalid('The value has several lines, and a field takes one. Pipe in only that line.');
  if (/(?!\t)\p{Cc}/u.test(value)) throw invalid('The value has a control character, which no field takes.');
  return value;
}
