import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';

/**
 * Runs its arguments without core dumps, which would hold what the pages held. A subshell waits for the end of stdin,
 * which comes when this process dies in any way, and then kills the whole group.
 */
const WRAPPER = `ulimit -c 0
exec 5<&0 </dev/null
(read -r _ <&5; kill -KILL 0) 2>&- 3>&- 4>&- &
exec "$@" 5<&-`;

/** Starts `program` as the head of a process group, with stderr piped and two more pipes for Chrome's protocol. */
export function startTree(program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv): ChildProcess {
  const [file, ...rest]: [string, ...string[]] =
    process.platform === 'win32' ? [program] : ['/bin/sh', '-c', WRAPPER, 'sh', program];
  return spawn(file, [...rest, ...args], {
    cwd,
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
}

export function killTree(pid: number): void {
  if (process.platform === 'win32') {
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    spawnSync(taskkill, ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', timeout: 10_000, windowsHide: true });
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It has gone already.
  }
}
