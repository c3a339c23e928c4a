#!/usr/bin/env node
import '../../../protocol/rpc/zod-config.ts';
import { Command, CommanderError } from 'commander';
import { VERSION } from '../../../protocol/model/identity.ts';
import { failureOf } from '../../../protocol/rpc/errors.ts';
import { errnoOf } from '../../home/files.ts';
import { forThisUser } from '../../setup/user-command.ts';
import { printJson, tell } from './terminal.ts';

const program = new Command('tabshot')
  .description('Screenshots of any tab in your own Chrome or Firefox')
  .version(VERSION)
  .exitOverride();

/** Each group of commands is loaded only when it may be meant, as loading them all would double the start-up time. */
const GROUPS: [names: string[], load: () => Promise<(program: Command) => void>][] = [
  [['capture'], async () => (await import('./capture.ts')).addCaptureCommand],
  [['browsers', 'tabs'], async () => (await import('./browsers.ts')).addBrowserCommands],
  [['pause', 'resume'], async () => (await import('./pause.ts')).addPauseCommands],
  [['setup', 'doctor'], async () => (await import('./setup.ts')).addSetupCommands],
  [['record'], async () => (await import('./record.ts')).addRecordCommands],
  [['audit'], async () => (await import('./audit.ts')).addAuditCommands],
  [['vault'], async () => (await import('./vault.ts')).addVaultCommands],
  [['config'], async () => (await import('./config.ts')).addConfigCommand],
];
const named = GROUPS.filter(([names]) => names.includes(process.argv[2] ?? ''));
for (const [, load] of named.length ? named : GROUPS) (await load())(program);
program
  .command('mcp')
  .description('serve an agent over MCP, on stdio')
  .action(async () => (await import('../mcp/server.ts')).serveMcp());

// `tabshot tabs | head` closes the pipe early.
process.stdout.on('error', (error) => process.exit(errnoOf(error) === 'EPIPE' ? 0 : 1));
// All work and output is done by then. Ending by itself, Node would close the databases (see home/sqlite.ts).
process.once('beforeExit', () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const failure = failureOf(error);
    if (process.argv.includes('--json')) printJson({ error: { ...failure, message: forThisUser(failure.message) } });
    tell(`tabshot: ${failure.code}: ${failure.message}`);
    process.exitCode = failure.code === 'INVALID_INPUT' ? 2 : 1;
  }
}
