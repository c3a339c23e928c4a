import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import * as z from 'zod';
import type { Clock } from './clock.ts';
import type { Contestant, Entrant, Steps } from './contestant.ts';
import { type Desk, QUIET } from './rig.ts';

/** The peers are installed on demand, outside the project. */
const PEERS_DIR = join(homedir(), '.cache', 'tabshot-bench');
const manifest = z.object({ version: z.string(), bin: z.record(z.string(), z.string()) });

type Call = (name: string, input: Record<string, unknown>) => Promise<{ text: string; image?: Buffer }>;

interface Peer {
  id: string;
  name: string;
  package: string;
  args: (desk: Desk, chromium: string) => string[];
  steps: (call: Call, desk: Desk) => Steps;
}

function imageOf({ text, image }: Awaited<ReturnType<Call>>): Buffer {
  if (!image) throw new Error(`The answer has no picture: ${text.slice(0, 300)}`);
  return image;
}

function playwrightSteps(call: Call, { home }: Desk): Steps {
  const shoot = (input: object): ReturnType<Call> => call('browser_take_screenshot', { type: 'jpeg', ...input });
  const see = async (): Promise<Buffer> => imageOf(await shoot({}));
  const open = (url: string): Promise<unknown> => call('browser_navigate', { url });
  const click = (target: string): Promise<unknown> => call('browser_click', { target });
  return {
    open,
    see,
    goAndSee: (url) => open(url).then(see),
    clickAndSee: (id) => click(`#${id}`).then(see),
    async submitAndSee(texts, button) {
      const fields = Object.entries(texts).map(([name, value]) => ({
        target: `#${name}`,
        name,
        type: 'textbox',
        value,
      }));
      await call('browser_fill_form', { fields });
      return click(`#${button}`).then(see);
    },
    seeAll: async () => imageOf(await shoot({ fullPage: true })),
    async saveAll() {
      const filename = join(home, 'page.jpeg');
      await shoot({ fullPage: true, filename });
      return filename;
    },
    clickText: (text) => click(`text="${text}"`),
    clickFirst: (selector) => click(`${selector} >> nth=0`),
  };
}

/** It takes only the ids of its own snapshot as targets, so it has no click by text or by selector. */
function devToolsSteps(call: Call, { env }: Desk): Steps {
  let snapshot = '';
  const uidOf = (name: string): string | undefined =>
    new RegExp(`uid=(\\S+) (?:button|textbox) "${name} ?"`, 'i').exec(snapshot)?.[1];
  const shoot = (input: object): ReturnType<Call> => call('take_screenshot', { format: 'jpeg', ...input });
  const see = async (): Promise<Buffer> => imageOf(await shoot({}));
  const open = (url: string): Promise<unknown> => call('navigate_page', { url });
  const clickAndSee = (id: string): Promise<Buffer> => call('click', { uid: uidOf(id) }).then(see);
  async function saveAll(): Promise<string> {
    // Without roots from its client, it writes only to the temporary folder.
    const filePath = join(env.TMPDIR ?? '', 'page.jpeg');
    await shoot({ fullPage: true, filePath });
    return filePath;
  }
  return {
    open,
    see,
    async readTargets() {
      snapshot = (await call('take_snapshot', {})).text;
    },
    goAndSee: (url) => open(url).then(see),
    clickAndSee,
    async submitAndSee(texts, button) {
      await call('fill_form', { elements: Object.entries(texts).map(([id, value]) => ({ uid: uidOf(id), value })) });
      return clickAndSee(button);
    },
    async seeAll() {
      // It answers with a file when the picture is large.
      const answer = await shoot({ fullPage: true });
      return /Saved screenshot to (.+)\.$/m.exec(answer.text)?.[1] ?? imageOf(answer);
    },
    saveAll,
  };
}

const PEERS: Peer[] = [
  {
    id: 'playwright',
    name: 'Playwright MCP',
    package: '@playwright/mcp',
    args({ root }, executablePath) {
      const config = join(root, 'playwright.json');
      writeFileSync(
        config,
        JSON.stringify({ browser: { browserName: 'chromium', launchOptions: { executablePath, args: QUIET } } }),
      );
      // No step needs the snapshot that it would otherwise take after each action.
      return [
        '--config',
        config,
        '--isolated',
        '--viewport-size=1280x800',
        '--snapshot-mode=none',
        '--timeout-action=60000',
      ];
    },
    steps: playwrightSteps,
  },
  {
    id: 'devtools',
    name: 'Chrome DevTools MCP',
    package: 'chrome-devtools-mcp',
    args: (_desk, chromium) => [
      ...['--isolated', '--viewport=1280x800', `--executablePath=${chromium}`],
      ...['--no-usage-statistics', '--no-performance-crux', '--no-page-id-routing'],
      ...QUIET.map((flag) => `--chromeArg=${flag}`),
    ],
    steps: devToolsSteps,
  },
];

function install(name: string): { version: string; bin: string } {
  const dir = join(PEERS_DIR, 'node_modules', name);
  if (!existsSync(dir))
    execFileSync('npm', ['install', '--prefix', PEERS_DIR, '--ignore-scripts', name], { stdio: ['ignore', 2, 2] });
  const { version, bin } = manifest.parse(JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8')));
  return { version, bin: join(dir, Object.values(bin)[0] ?? '') };
}

async function startPeer(desk: Desk, clock: Clock, peer: Peer, headless: boolean): Promise<Contestant> {
  const { version, bin } = install(peer.package);
  const chromium = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const env = { ...desk.env, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1', CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1' };
  const args = [bin, ...peer.args(desk, chromium), ...(headless ? ['--headless'] : [])];
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env, cwd: desk.home, stderr: 'ignore' }),
  );
  desk.onClose(() => client.close());
  const call: Call = async (name, input) => {
    const { isError, content } = await clock.call(() =>
      client.callTool({ name, arguments: input }, { timeout: 120_000 }),
    );
    const text = content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
    if (isError) throw new Error(text.slice(0, 500));
    const data = content.find((block) => block.type === 'image')?.data;
    return { text, image: data === undefined ? undefined : Buffer.from(data, 'base64') };
  };
  return {
    name: `${peer.name} ${version}, ${headless ? 'headless' : 'headed'}`,
    isPeer: true,
    ...peer.steps(call, desk),
  };
}

export const peerEntrants: Entrant[] = PEERS.flatMap((peer) =>
  [false, true].map((headless) => ({
    id: `${peer.id}-${headless ? 'headless' : 'headed'}`,
    start: (desk, clock) => startPeer(desk, clock, peer, headless),
  })),
);
