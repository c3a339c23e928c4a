import { join } from 'node:path';
import type { BrowserName } from '../../protocol/model/identity.ts';
import { CATALOG } from './catalog.ts';
import { extensionDirs } from './extension-copy.ts';
import { installedBrowsers, isSnapFirefox } from './installed.ts';
import type { Machine } from './machine.ts';
import { shellWord, windowsWord } from './shell-words.ts';
import { clientEnv, userCommand } from './user-command.ts';

function firefoxFile(machine: Machine): string {
  // A Snap gets only the one file that is chosen in the dialog, and not the files beside it.
  return installedBrowsers(machine).some(isSnapFirefox)
    ? join(machine.dist, 'extension', 'firefox.zip')
    : join(extensionDirs(machine).firefox, 'manifest.json');
}

export function howToLoad(machine: Machine, browser: BrowserName): string {
  const { title, extensionsPage } = CATALOG[browser];
  return browser === 'firefox'
    ? `In ${title}, open ${extensionsPage}, press "Load Temporary Add-on" and choose ${firefoxFile(machine)}`
    : `In ${title}, open ${extensionsPage}, switch on "Developer mode", press "Load unpacked" and choose ${extensionDirs(machine).chrome}`;
}

function mcpEntries(machine: Machine): { claudeCode: string; json: string } {
  const onWindows = machine.platform === 'win32';
  const word = onWindows ? windowsWord : shellWord;
  // Desktop clients do not have the shell's PATH, so both paths are whole.
  const cli = join(machine.dist, 'cli.js');
  const env = clientEnv(machine);
  const envFlag = env ? ` --env ${word(`TABSHOT_HOME=${env.TABSHOT_HOME}`)}` : '';
  // PowerShell keeps a bare -- from a command that is a script, as those of npm are.
  const dashes = onWindows ? '"--"' : '--';
  return {
    claudeCode: `claude mcp add${envFlag} --scope user tabshot ${dashes} ${word(machine.node)} ${word(cli)} mcp`,
    json: JSON.stringify({ mcpServers: { tabshot: { command: machine.node, args: [cli, 'mcp'], env } } }),
  };
}

function howToRun(machine: Machine): string[] {
  const command = userCommand(machine);
  return [
    ...(command === 'tabshot' ? [] : ['Where the manual says "tabshot", type this:', `   ${command}`]),
    'After the two steps below, this checks that all works:',
    `   ${command} doctor`,
  ];
}

/** What is left to the user after set-up, as lines to print. The two things to do come last. */
export function nextSteps(machine: Machine, browsers: BrowserName[]): string[] {
  const { claudeCode, json } = mcpEntries(machine);
  const keeping = join(machine.dist, '..', 'docs', 'install.md');
  const pasteKeys = machine.platform === 'darwin' ? 'Cmd+Shift+G' : 'Ctrl+L';
  return [
    ...howToRun(machine),
    '',
    '1. Load the extension, or reload it if you have just upgraded.',
    ...browsers.map((browser) => `   ${howToLoad(machine, browser)}`),
    `   In the file dialog, ${pasteKeys} lets you paste a path.`,
    "   Pin its icon in the browser's extensions menu. It shows when an agent works, or has a question for you.",
    ...(browsers.includes('firefox') ? [`   Firefox drops the add-on when it quits. To keep it, see ${keeping}`] : []),
    '',
    '2. Add tabshot to your agent. For Claude Code:',
    `   ${claudeCode}`,
    '   For a client with a JSON file, such as Claude Desktop or Cursor:',
    `   ${json}`,
  ];
}
