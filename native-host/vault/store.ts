import { readFile } from 'node:fs/promises';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { messageOf, TabshotError } from '../../protocol/rpc/errors.ts';
import { errnoOf, makePrivateDir, replaceFile } from '../home/files.ts';
import { withFileLock } from '../home/lock.ts';
import { tabshotHome } from '../home/paths.ts';
import { type KeyPlace, provideVaultKey } from './key.ts';
import { lockPath, vaultPath } from './paths.ts';
import { seal, unseal, type Vault } from './sealed.ts';
import type { Token, TokenFacts } from './token.ts';

function unavailable(what: 'read' | 'written', error: unknown): TabshotError {
  if (error instanceof TabshotError) return error;
  return new TabshotError(
    'VAULT_UNAVAILABLE',
    `${vaultPath()} cannot be ${what} (${messageOf(error)}). Nothing was changed. Check the folder's permissions and free space.`,
  );
}

async function openVault(): Promise<Vault | undefined> {
  try {
    return await unseal(await readFile(vaultPath(), 'utf8'));
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    throw unavailable('read', error);
  }
}

async function changeTokens(change: (tokens: Token[]) => Token[]): Promise<KeyPlace> {
  try {
    await makePrivateDir(tabshotHome());
    return await withFileLock(lockPath(), async () => {
      const vault = await openVault();
      const tokens = change(vault?.tokens ?? []);
      const key = vault?.key ?? (await provideVaultKey());
      await replaceFile(vaultPath(), seal({ key, tokens }));
      return key.place;
    });
  } catch (error) {
    throw unavailable('written', error);
  }
}

function named(tokens: Token[], name: string): Token {
  const token = tokens.find((each) => each.name === name.normalize());
  if (token) return token;
  // The name is not quoted: after a fill, an agent's text must not come back in an answer.
  throw new TabshotError(
    'UNKNOWN_TOKEN',
    'The vault has no such token. vault_list or `tabshot vault list` names them.',
  );
}

export function refuseTakenName(tokens: TokenFacts[], name: string): void {
  if (tokens.some((token) => token.name === name)) {
    throw new TabshotError(
      'INVALID_INPUT',
      `The vault already has a token ${name}. Add --replace, or use another name.`,
    );
  }
}

/** Every token's facts, by name. Read for each call, so a change holds at once. */
export async function listTokens(): Promise<TokenFacts[]> {
  const tokens = (await openVault())?.tokens ?? [];
  return tokens.map(({ value: _, ...facts }) => facts).sort((a, b) => a.name.localeCompare(b.name));
}

/** For what works without a vault too. One that cannot be read is named by the tools that need it. */
export async function tokensOrNone(): Promise<TokenFacts[]> {
  return (await listTokens().catch(ignoring('no origin counts as listed'))) ?? [];
}

export async function readToken(name: string): Promise<Token> {
  return named((await openVault())?.tokens ?? [], name);
}

/** Stores a token, and says where the vault's key is. */
export function addToken(token: Token, { replace = false } = {}): Promise<KeyPlace> {
  return changeTokens((tokens) => {
    if (!replace) refuseTakenName(tokens, token.name);
    return [...tokens.filter(({ name }) => name !== token.name), token];
  });
}

export async function removeToken(name: string): Promise<void> {
  await changeTokens((tokens) => tokens.toSpliced(tokens.indexOf(named(tokens, name)), 1));
}
