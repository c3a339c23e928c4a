// A real file system of a few megabytes. It is mounted in a user namespace, which takes no privilege.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export async function smallDisk(megabytes) {
  const path = mkdtempSync(join(tmpdir(), 'tabshot-disk-'));
  const mount = `mount -t tmpfs -o size=${megabytes}m tmpfs "$0" && echo mounted && exec cat`;
  const holder = spawn('unshare', ['--user', '--map-root-user', '--mount', 'sh', '-c', mount, path]);
  const children = [holder];
  onTestFinished(() => {
    for (const child of children) child.kill('SIGKILL');
    rmSync(path, { recursive: true });
  });
  const fault = await Promise.race([once(holder.stdout, 'data').then(() => undefined), text(holder.stderr)]);
  if (fault !== undefined) throw new Error(`This test needs user namespaces (see CONTRIBUTING.md): ${fault}`);

  /** Where this process, which is outside the namespace, finds a file of the disk. */
  const outside = (name = '') => join(`/proc/${holder.pid}/root`, path, name);
  const free = () => statfsSync(outside()).bavail * statfsSync(outside()).bsize;

  /** Starts Node with the disk as tabshot's home. */
  function start(args) {
    const enter = ['--target', `${holder.pid}`, '--user', '--mount', '--preserve-credentials', `--wd=${process.cwd()}`];
    const env = { ...process.env, TABSHOT_HOME: path };
    const child = spawn('nsenter', [...enter, process.execPath, ...args.map(String)], { env });
    children.push(child);
    return child;
  }

  return {
    path,
    outside,
    free,
    start,
    async run(...args) {
      const child = start(args);
      const [stdout, stderr, [code]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, 'close'),
      ]);
      return { code, stdout, stderr };
    },
    /** Takes every free byte, as another program might. */
    fill: () => appendFileSync(outside('filler'), Buffer.alloc(free())),
  };
}
