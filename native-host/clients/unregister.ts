import { existsSync } from 'node:fs';
import { readdir, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { BROWSER_NAMES } from '../../protocol/model/identity.ts';
import { ignoring } from '../../protocol/rpc/debug-log.ts';
import { sleep } from '../../protocol/rpc/waiting.ts';
import { namesIn } from '../home/files.ts';
import { HOST_FILE, isRunning, readListings } from '../link/listing.ts';
import { pidNamespace, sandboxError } from '../link/sandbox.ts';
import { privateRoot, sweep } from '../private-browser/folder.ts';
import { extensionDirs, removeExtension } from '../setup/extension-copy.ts';
import { launcherIn, type Registration, registrationsFor } from '../setup/host-manifest.ts';
import { launcherPath } from '../setup/launcher.ts';
import type { Machine } from '../setup/machine.ts';
import type { Choice } from '../setup/register.ts';
import { deleteKey, readKey } from '../setup/registry.ts';
import { hostDir, readRecord, recordPath, writeRecord } from '../setup/setup-record.ts';
import { forgetVaultKey } from '../vault/key.ts';
import { dialIfRunning } from './find-host.ts';

/** The files that tabshot keeps at the top of its home. Anything else there is the user's. */
const OWN_FILE =
  /^(config\.(json|lock)|reserve|host\.log(\.1)?|audit\.db(-wal|-shm|-journal)?|vault(\.(key|lock|bus))?)$/;
const DRAFT = /^\.tabshot-[\da-f-]+\.tmp$/;
const HOST_EXIT_MS = 2000;

const removeIfEmpty = (dir: string): Promise<void> =>
  rmdir(dir).catch(ignoring('a folder that is gone or not empty is left alone'));

/** Removes what of `places` is this home's, except what `kept` shares with it, and gives what was there. */
async function removePlaces(machine: Machine, places: Registration[], kept: Registration[]): Promise<string[]> {
  const launcher = launcherPath(machine, hostDir(machine));
  const removed: string[] = [];
  for (const { manifest, registryKey: key } of places) {
    if (key && !kept.some((place) => place.registryKey === key) && readKey(machine, key) === manifest) {
      deleteKey(machine, key);
      removed.push(key);
    }
    if (!existsSync(manifest) || kept.some((place) => place.manifest === manifest)) continue;
    // A set-up with another TABSHOT_HOME may have taken the place since.
    if (((await launcherIn(manifest)) ?? launcher) !== launcher) continue;
    await rm(manifest);
    removed.push(manifest);
  }
  return removed;
}

/** Undoes set-up, for every browser or the chosen ones, and gives the manifests and keys that it removed. */
export async function unregister(machine: Machine, { browsers, userDataDir }: Choice): Promise<string[]> {
  const record = await readRecord(machine);
  const usual = (browsers ?? BROWSER_NAMES).flatMap((browser) => registrationsFor(machine, browser, userDataDir));
  const isChosen = ({ browser, manifest }: Registration): boolean =>
    userDataDir ? usual.some((place) => place.manifest === manifest) : (browsers?.includes(browser) ?? true);
  const recorded = record?.registered ?? [];
  const kept = recorded.filter((place) => !isChosen(place));
  const removed = await removePlaces(machine, [...recorded.filter(isChosen), ...usual], kept);
  for (const dir of record?.madeFolders.toSorted((a, b) => b.length - a.length) ?? []) await removeIfEmpty(dir);

  if (record && kept.length) await writeRecord(machine, { ...record, registered: kept });
  else {
    const extensions = extensionDirs(machine);
    for (const dir of Object.values(extensions)) await removeExtension(dir);
    for (const file of [launcherPath(machine, hostDir(machine)), recordPath(machine)]) await rm(file, { force: true });
    for (const dir of [dirname(extensions.chrome), hostDir(machine), machine.tabshotHome]) await removeIfEmpty(dir);
  }
  return removed;
}

/** A host that went on would write its log and the trail again. Without its manifest it does not come back. */
async function stopHosts(runDir: string): Promise<void> {
  for (const listing of await readListings(runDir)) {
    // A stale listing's process id may be another program's by now.
    const connection = await dialIfRunning(listing);
    if (!connection) continue;
    connection.close();
    if (listing.pidNamespace && listing.pidNamespace !== pidNamespace())
      throw sandboxError("This command cannot stop the browser's host, so it has purged nothing.");
    process.kill(listing.pid);
    for (const began = Date.now(); isRunning(listing.pid) && Date.now() - began < HOST_EXIT_MS; ) await sleep(20);
  }
}

async function removeFiles(dir: string, isOwn: (name: string) => boolean): Promise<void> {
  for (const entry of (await readdir(dir, { withFileTypes: true }).catch(ignoring('the folder was never made'))) ??
    []) {
    if ((isOwn(entry.name) || DRAFT.test(entry.name)) && !entry.isDirectory())
      await rm(join(dir, entry.name), { force: true });
  }
}

/** Deletes the config, the trail, the vault and its key, and the log. Gives what is left in the tabshot home. */
export async function purge(machine: Machine): Promise<string[]> {
  const home = machine.tabshotHome;
  const runDir = join(home, 'run');
  await stopHosts(runDir);
  await forgetVaultKey();
  await sweep(machine);
  await removeFiles(runDir, (name) => HOST_FILE.test(name));
  await removeFiles(home, (name) => OWN_FILE.test(name));
  for (const dir of [runDir, privateRoot(machine), home]) await removeIfEmpty(dir);
  return (await namesIn(home)).map((name) => join(home, name));
}
