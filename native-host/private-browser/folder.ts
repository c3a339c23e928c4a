import { access, constants, rename, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { basename, join } from 'node:path';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { within } from '../../protocol/rpc/waiting.ts';
import { nearestExisting } from '../home/disk.ts';
import { errnoOf, makePrivateDir, namesIn } from '../home/files.ts';
import { SEAL_MS } from '../link/client-calls.ts';
import { isForbidden, sandboxError } from '../link/sandbox.ts';
import { absenceFrom, connectTo, listenAt } from '../link/socket.ts';
import type { Machine } from '../setup/machine.ts';

/**
 * Holds one throwaway folder for each private browser, named after its owner's process. It is not under TMPDIR, which
 * differs from one client to the next and may forbid running the launcher.
 */
export const privateRoot = (machine: Machine): string => join(machine.tabshotHome, 'private');

export function erase(dir: string): Promise<void> {
  return rm(dir, { recursive: true, force: true, maxRetries: 8, retryDelay: 50 });
}

/** Ends the folder's name until it has its socket, as a folder without one is swept. */
const UNREADY = '.new';

const keeperAddress = (dir: string): string =>
  process.platform === 'win32' ? `\\\\.\\pipe\\tabshot-keeper-${basename(dir, UNREADY)}` : join(dir, 'keeper.sock');

/**
 * Makes the folder, with a socket that shows other processes that its keeper lives. While `isSealing`, one that connects
 * is kept waiting until the keeper exits: its session may be for that very sign-in, so it must not start before.
 */
export async function keepFolder(dir: string, isSealing: () => boolean): Promise<void> {
  const server = createServer((socket) => {
    socket.on('error', ignoring('the other process has gone'));
    if (!isSealing()) socket.destroy();
  });
  try {
    // On a read-only disk, Node's recursive mkdir reports a missing folder instead.
    await access(nearestExisting(dir), constants.W_OK);
    await makePrivateDir(dir + UNREADY);
    await listenAt(server, keeperAddress(dir + UNREADY));
    await rename(dir + UNREADY, dir);
  } catch (error) {
    await erase(dir + UNREADY).catch(ignoring('it could not be made'));
    if (!isForbidden(error)) throw error;
    throw sandboxError(`This command may not make the folder ${dir}, or a socket in it (${errnoOf(error)}).`);
  }
}

async function isAbandoned(dir: string): Promise<boolean> {
  try {
    const socket = await connectTo(keeperAddress(dir));
    socket.on('error', ignoring('the keeper has gone'));
    await within(SEAL_MS, new Promise((closed) => socket.resume().on('close', closed)));
    socket.destroy();
    return false;
  } catch (error) {
    return absenceFrom(error) !== undefined;
  }
}

/** Erases what was left when an owner and its keeper were both killed, as by a power cut or the end of a sandbox. */
export async function sweep(machine: Machine): Promise<void> {
  const root = privateRoot(machine);
  for (const name of await namesIn(root)) {
    if (!/^\d+-[\da-f]{8}$/.test(name) || !(await isAbandoned(join(root, name)))) continue;
    await erase(join(root, name)).catch(ignoring('this process may not write there, and another will'));
  }
}
