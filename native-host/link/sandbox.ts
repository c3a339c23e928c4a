// An agent's shell may be a sandbox, as Codex's is. There sockets and the home folder can be closed, and the processes
// outside cannot be seen, so a process id that is not running proves nothing.
import { readlinkSync } from 'node:fs';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { errnoOf } from '../home/files.ts';

/** Whether the system has refused a socket or a folder that is the user's own. */
export const isForbidden = (error: unknown): boolean => ['EPERM', 'EACCES', 'EROFS'].includes(errnoOf(error) ?? '');

export const sandboxError = (fault: string): TabshotError =>
  new TabshotError(
    'NO_BROWSER',
    `${fault} It seems to run in a sandbox, such as Codex's. Use tabshot's MCP tools, whose server runs outside, or run the command outside the sandbox.`,
  );

/** Two processes mean the same by a process id only if this is the same for both. Only Linux has several. */
export function pidNamespace(): string | undefined {
  try {
    return readlinkSync('/proc/self/ns/pid');
  } catch {
    return undefined;
  }
}
