import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addToken } from '../../native-host/vault/store.ts';
import { parseFacts } from '../../native-host/vault/token.ts';

/** Stores a token in the vault of TABSHOT_HOME without starting the CLI. A key file keeps it out of any keychain. */
export function storeToken(name, value, facts) {
  const home = process.env.TABSHOT_HOME;
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const key = join(home, 'vault.key');
  if (!existsSync(key)) writeFileSync(key, randomBytes(32).toString('hex'), { mode: 0o600 });
  return addToken({ ...parseFacts(name, facts), value }, { replace: true });
}
