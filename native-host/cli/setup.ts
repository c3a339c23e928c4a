import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { BROWSER_NAMES, type BrowserName } from '../../protocol/identity.ts';
import { print, printJson } from './terminal.ts';

interface SetupOptions {
  browser?: BrowserName[];
  userDataDir?: string;
  json?: boolean;
}

async function setup({ browser, userDataDir, json }: SetupOptions): Promise<void> {
  const { thisMachine } = await import('../browsers/machine.ts');
  const { register } = await import('../browsers/register.ts');
  const done = await register(thisMachine(), { browsers: browser, userDataDir: userDataDir && resolve(userDataDir) });
  if (json) printJson(done);
  else for (const { manifest } of done.registered) print(`Registered ${manifest}`);
}

export function addSetupCommands(program: Command): void {
  program
    .command('setup')
    .description('register the host with your browsers')
    .addOption(new Option('--browser <name...>', 'only this browser; may be repeated').choices(BROWSER_NAMES))
    .option('--user-data-dir <dir>', 'for a browser that is started with this flag')
    .option('--json', 'print JSON')
    .action(setup);
}
