#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { failureOf } from '../../protocol/errors.ts';
import { VERSION } from '../../protocol/identity.ts';
import { errnoOf } from '../home/files.ts';
import { addAuditCommands } from './audit.ts';
import { addBrowserCommands } from './browsers.ts';
import { addCaptureCommand } from './capture.ts';
import { addConfigCommand } from './config.ts';
import { addRecordCommands } from './record.ts';
import { addSetupCommands } from './setup.ts';
import { printJson, tell } from './terminal.ts';
import { addVaultCommands } from './vault.ts';

const program = new Command('tabshot')
  .description('Screenshots of any tab in your own Chrome or Firefox')
  .version(VERSION)
  .exitOverride();

addCaptureCommand(program);
addBrowserCommands(program);
addSetupCommands(program);
addRecordCommands(program);
addAuditCommands(program);
addVaultCommands(program);
addConfigCommand(program);
program
  .command('mcp')
  .description('serve an agent over MCP, on stdio')
  .action(async () => (await import('../mcp/server.ts')).serveMcp());

// `tabshot tabs | head` closes the pipe early.
process.stdout.on('error', (error) => process.exit(errnoOf(error) === 'EPIPE' ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const failure = failureOf(error);
    if (process.argv.includes('--json')) printJson({ error: failure });
    tell(`tabshot: ${failure.code}: ${failure.message}`);
    process.exitCode = failure.code === 'INVALID_INPUT' ? 2 : 1;
  }
}
