import { join } from 'node:path';
import type { BrowserName } from '../../protocol/model/identity.ts';
import { CATALOG } from './catalog.ts';
import { extensionDirs } from './extension-copy.ts';
import { shellWord } from './launcher.ts';
import type { Machine } from './machine.ts';

export function howToLoad(machine: Machine, browser: BrowserName): string {
  const { chrome, firefox } = extensionDirs(machine);
  const { title, extensionsPage } = CATALOG[browser];
  return browser === 'firefox'
    ? `In ${title}, open ${extensionsPage}, press "Load Temporary Add-on" and choose ${join(firefox, 'manifest.json')}`
    : `In ${title}, open ${extensionsPage}, switch on "Developer mode", press "Load unpacked" and choose ${chrome}`;
}

/** What is left to the user after set-up, as lines to print. */
export function nextSteps(machine: Machine, browsers: BrowserName[]): string[] {
  const word = machine.platform === 'win32' ? (text: string): string => `"${text}"` : shellWord;
  // Desktop clients do not have the shell's PATH, so both paths are whole.
  const cli = join(machine.dist, 'cli.js');
  const tabshot = `${word(machine.node)} ${word(cli)}`;
  const env = machine.env.TABSHOT_HOME ? { TABSHOT_HOME: machine.tabshotHome } : undefined;
  const envFlag = env ? ` --env ${word(`TABSHOT_HOME=${env.TABSHOT_HOME}`)}` : '';
  const keeping = join(machine.dist, '..', 'docs', 'install.md');
  return [
    '1. Load the extension, or reload it if you have just upgraded.',
    ...browsers.map((browser) => `   ${howToLoad(machine, browser)}`),
    ...(browsers.includes('firefox') ? [`   Firefox drops it when it quits. To keep it, see ${keeping}`] : []),
    '',
    '2. Add tabshot to your MCP client. For Claude Code:',
    `   claude mcp add${envFlag} --scope user tabshot -- ${tabshot} mcp`,
    '   For a client with a JSON file:',
    `   ${JSON.stringify({ mcpServers: { tabshot: { command: machine.node, args: [cli, 'mcp'], env } } })}`,
    '',
    '3. Check that it works:',
    `   ${tabshot} doctor`,
  ];
}
