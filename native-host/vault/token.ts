import * as z from 'zod';
import { isTokenKind, TOKEN_KINDS, type TokenKind } from '../../protocol/model/token-kinds.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { parseOrigin } from './origins.ts';

export const MAX_VALUE_BYTES = 1024;

export const tokenSchema = z.object({
  name: z.string(),
  kind: z.enum(TOKEN_KINDS),
  origins: z.array(z.string()),
  frameOrigins: z.array(z.string()),
  /** Ties a card's number to its security code. Those two kinds always have one. */
  card: z.string().optional(),
  value: z.string(),
});

export type Token = z.output<typeof tokenSchema>;
/** All of a token but its secret. */
export type TokenFacts = Omit<Token, 'value'>;

export interface TypedFacts {
  kind: string;
  origin: string[];
  frameOrigin?: string[];
  card?: string;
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

export function parseFacts(typedName: string, { kind, origin, frameOrigin = [], card }: TypedFacts): TokenFacts {
  const name = parseName('token', typedName);
  if (!isTokenKind(kind))
    throw invalid(`There is no kind ${JSON.stringify(kind)}. The kinds: ${TOKEN_KINDS.join(', ')}.`);
  return {
    name,
    kind,
    origins: [...new Set(origin.map(parseOrigin))],
    frameOrigins: [...new Set(frameOrigin.map(parseOrigin))],
    card: parseCard(name, kind, card),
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
