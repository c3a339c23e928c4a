import type { Command } from 'commander';
import { listedTabSchema } from '../../../protocol/calls/tabs.ts';
import { tabList } from '../../tools/tabs.ts';
import { HostClient } from '../host-client.ts';
import { printJson, printTable, tell } from './terminal.ts';
import { withClient } from './with-client.ts';

export function addBrowserCommands(program: Command): void {
  program
    .command('browsers')
    .description('list the connected browsers')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const browsers = await new HostClient().browsers();
      if (json) printJson({ browsers });
      else if (browsers.length) printTable(browsers.map(({ id, name, version }) => [id, name, version]));
      else tell('No browser is connected. `tabshot doctor` finds out why.');
    });

  program
    .command('tabs')
    .description('list the open tabs; * marks those in front')
    .option('--browser <name>', 'a name or id from `tabshot browsers`')
    .option('--json', 'print JSON')
    .action(async ({ browser, json }: { browser?: string; json?: boolean }) => {
      const { answer } = await withClient({ browser }, (client) => client.call(tabList, { image: 'none' }));
      if (json) return printJson(answer);
      const tabs = listedTabSchema.array().parse(answer.tabs);
      printTable(tabs.map(({ tab, active, title, url }) => [tab, active ? '*' : '', title.slice(0, 50), url]));
    });
}
