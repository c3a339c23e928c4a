import { readFile, realpath } from 'node:fs/promises';
import type { AsyncEntry } from '@napi-rs/keyring';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { within } from '../../protocol/rpc/waiting.ts';
import { replaceFile } from '../home/files.ts';
import { tabshotHome } from '../home/paths.ts';
import { busNotePath } from './paths.ts';

/** Long enough for a person to answer an unlock prompt. */
const KEYCHAIN_WAIT_MS = 45_000;

// Chrome gives its children the address "disabled:" when it was started without one.
const inheritedBus = process.env.DBUS_SESSION_BUS_ADDRESS?.match(/^unix:.*/)?.[0];

const notedBus = (): Promise<string | undefined> => readFile(busNotePath(), 'utf8').catch(ignoring('no bus was noted'));

/** MCP clients strip the environment that names the session bus. D-Bus tries a list of addresses in turn. */
async function findBus(): Promise<string> {
  const runtimeDir = process.env.XDG_RUNTIME_DIR || `/run/user/${process.getuid?.()}`;
  return inheritedBus ?? [await notedBus(), `unix:path=${runtimeDir}/bus`].filter(Boolean).join(';');
}

/** Leaves this process's bus address for a host that inherits none, on desktops whose bus has no fixed place. */
export async function noteBus(): Promise<void> {
  // The guid changes with each login even where the path stays.
  const address = inheritedBus?.replace(/,guid=\w+/g, '');
  if (!address || address === (await notedBus())) return;
  await replaceFile(busNotePath(), address).catch(ignoring('a read-only home must not stop a read'));
}

/** This home's entry in the OS keychain. Rejects where there is no keychain. */
export async function keychainEntry(): Promise<AsyncEntry> {
  if (process.platform === 'linux') process.env.DBUS_SESSION_BUS_ADDRESS = await findBus();
  const { AsyncEntry } = await import('@napi-rs/keyring');
  // The home may not exist yet.
  const account = await realpath(tabshotHome()).catch(tabshotHome);
  // Left to choose, the library falls back to the kernel's keyring, which a reboot empties.
  return new AsyncEntry('tabshot', account, { linux: { store: 'secret-service' } });
}

/** A keychain call, with a deadline: an unlock prompt that nobody sees stays open for ever. */
export async function answerOf<T>(call: Promise<T>): Promise<T> {
  const answered = await within(KEYCHAIN_WAIT_MS, Promise.all([call]));
  if (!answered) throw new Error(`no answer in ${KEYCHAIN_WAIT_MS / 1000} s`);
  return answered[0];
}
