import { join } from 'node:path';
import { tabshotHome } from '../home/paths.ts';

export const vaultPath = (): string => join(tabshotHome(), 'vault');
export const keyPath = (): string => join(tabshotHome(), 'vault.key');
export const lockPath = (): string => join(tabshotHome(), 'vault.lock');
/** Where the session bus was when the keychain last answered. */
export const busNotePath = (): string => join(tabshotHome(), 'vault.bus');
