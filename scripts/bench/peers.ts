import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import * as z from 'zod';
import { type Desk, QUIET } from './rig.ts';

/** The peers are installed on demand, outside the project. */
const PEERS_DIR = join(homedir(), '.cache', 'tabshot-bench');
const manifest = z.object({ version: z.string(), bin: z.record(z.string(), z.string()) });

/** A tool with the page open, ready to be timed. */
export interface Contestant {
  name: string;
  shoot: (fullPage: boolean) => Promise<unknown>;
}

export type Entrant = (desk: Desk, url: string) => Promise<Contestant>;

interface Peer {
  name: string;
  package: string;
  args: (desk: Desk, chromium: string) => string[];
  open: (url: string) => [string, Record<string, unknown>];
  shoot: (fullPage: boolean) => [string, Record<string, unknown>];
}

const PEERS: Peer[] = [
  {
    name: 'Playwright MCP',
    package: '@playwright/mcp',
    args({ root }, executablePath) {
      const config = join(root, 'playwright.json');
      writeFileSync(
        config,
        JSON.stringify({ browser: { browserName: 'chromium', launchOptions: { executablePath, args: QUIET } } }),
      );
      return ['--config', config, '--isolated', '--viewport-size=1280x800'];
    },
    open: (url) => ['browser_navigate', { url }],
    shoot: (fullPage) => ['browser_take_screenshot', { type: 'jpeg', fullPage }],
  },
  {
    name: 'Chrome DevTools MCP',
    package: 'chrome-devtools-mcp',
    args: (_desk, chromium) => [
      ...['--isolated', '--viewport=1280x800', `--executablePath=${chromium}`],
      ...['--no-usage-statistics', '--no-performance-crux', '--no-page-id-routing'],
      ...QUIET.map((flag) => `--chromeArg=${flag}`),
    ],
    open: (url) => ['navigate_page', { url }],
    shoot: (fullPage) => ['take_screenshot', { format: 'jpeg', fullPage }],
  },
];

function install(name: string): { version: string; bin: string } {
  const dir = join(PEERS_DIR, 'node_modules', name);
  if (!existsSync(dir))
    execFileSync('npm', ['install', '--prefix', PEERS_DIR, '--ignore-scripts', name], { stdio: ['ignore', 2, 2] });
  const { version, bin } = manifest.parse(JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8')));
  return { version, bin: join(dir, Object.values(bin)[0] ?? '') };
}

async function startPeer(desk: Desk, peer: Peer, url: string, headless: boolean): Promise<Contestant> {
  const { version, bin } = install(peer.package);
  const chromium = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const env = { ...desk.env, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1', CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1' };
  const args = [bin, ...peer.args(desk, chromium), ...(headless ? ['--headless'] : [])];
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env, cwd: desk.home, stderr: 'ignore' }),
  );
  desk.onClose(() => client.close());
  const call = async ([name, input]: ReturnType<Peer['open']>): Promise<void> => {
    const { isError, content } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(`${peer.name}: ${JSON.stringify(content).slice(0, 500)}`);
  };
  await call(peer.open(url));
  return {
    name: `${peer.name} ${version}, ${headless ? 'headless' : 'headed'}`,
    shoot: (fullPage) => call(peer.shoot(fullPage)),
  };
}

export const peerEntrants: Entrant[] = PEERS.flatMap((peer) =>
  [false, true].map(
    (headless): Entrant =>
      (desk, url) =>
        startPeer(desk, peer, url, headless),
  ),
);
