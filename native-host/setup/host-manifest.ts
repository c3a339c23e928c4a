import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import {
  BROWSER_NAMES,
  type BrowserName,
  CHROME_EXTENSION_ID,
  FIREFOX_EXTENSION_ID,
  HOST_NAME,
} from '../../protocol/model/identity.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { CATALOG, familyOf } from './catalog.ts';
import type { Machine } from './machine.ts';

export const registrationSchema = z.object({
  browser: z.enum(BROWSER_NAMES),
  manifest: z.string(),
  /** On Windows, the key that names the manifest. */
  registryKey: z.string().optional(),
});

/** One place where a browser looks for the host. */
export type Registration = z.infer<typeof registrationSchema>;

const FILE_NAME = `${HOST_NAME}.json`;

function dataFolders({ platform, env, home }: Machine, browser: BrowserName): string[] {
  const { linux, mac } = CATALOG[browser];
  if (platform === 'darwin') return mac.folders.map((folder) => join(home, 'Library/Application Support', folder));
  // Firefox ignores XDG_CONFIG_HOME for hosts, even when its profiles are there.
  const root = browser === 'firefox' ? home : env.CHROME_CONFIG_HOME || env.XDG_CONFIG_HOME || join(home, '.config');
  return linux.folders.map((folder) => join(root, folder));
}

/** Where `browser` looks: for its stable channel, for other channels that are in use, and in `userDataDir`. */
export function registrationsFor(machine: Machine, browser: BrowserName, userDataDir?: string): Registration[] {
  if (machine.platform === 'win32') {
    const manifest = join(machine.tabshotHome, 'host', `${HOST_NAME}.${familyOf(browser)}.json`);
    const registryKey = `HKCU\\Software\\${CATALOG[browser].windows.key}\\NativeMessagingHosts\\${HOST_NAME}`;
    return [{ browser, manifest, registryKey }];
  }
  const usual = dataFolders(machine, browser).filter((folder, index) => index === 0 || existsSync(folder));
  if (browser === 'firefox') {
    const hosts = machine.platform === 'darwin' ? 'NativeMessagingHosts' : 'native-messaging-hosts';
    return usual.map((folder) => ({ browser, manifest: join(folder, hosts, FILE_NAME) }));
  }
  const moved = userDataDir ?? machine.env.CHROME_USER_DATA_DIR;
  // Brave keeps to its usual folder whatever its data folder is.
  const folders = moved && browser !== 'brave' ? [moved] : usual;
  return folders.map((folder) => ({ browser, manifest: join(folder, 'NativeMessagingHosts', FILE_NAME) }));
}

export function manifestText(browser: BrowserName, launcher: string): string {
  const allowed =
    browser === 'firefox'
      ? { allowed_extensions: [FIREFOX_EXTENSION_ID] }
      : { allowed_origins: [`chrome-extension://${CHROME_EXTENSION_ID}/`] };
  const manifest = { name: HOST_NAME, description: "tabshot's native host", path: launcher, type: 'stdio', ...allowed };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

/** The program that a manifest names, when it can be read. */
export function launcherIn(manifest: string): Promise<string | undefined> {
  return readFile(manifest, 'utf8')
    .then((text) => z.object({ path: z.string() }).parse(JSON.parse(text)).path)
    .catch(ignoring('the host manifest is missing or damaged'));
}
