import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where tabshot keeps its state. It follows the home folder alone, which shells, browsers and MCP clients agree on. */
export function tabshotHome(): string {
  return resolve(process.env.TABSHOT_HOME || join(homedir(), '.tabshot'));
}

export const configPath = (): string => join(tabshotHome(), 'config.json');
export const configLockPath = (): string => join(tabshotHome(), 'config.lock');
export const reservePath = (): string => join(tabshotHome(), 'reserve');
export const pausePath = (): string => join(tabshotHome(), 'paused');
export const runDir = (): string => join(tabshotHome(), 'run');
export const logPath = (): string => join(tabshotHome(), 'host.log');

/** Expands `~`; a relative path is under the home folder. */
export function fromHome(path: string): string {
  return resolve(homedir(), path.replace(/^~(?=$|[\\/])/, '.'));
}
