// A user's desktop in a temporary home, and on Linux with its own display.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { killTree } from '../../native-host/private-browser/process-tree.ts';
import { thisMachine } from '../../native-host/setup/machine.ts';
import { register } from '../../native-host/setup/register.ts';
import { connectAgent } from './agent.ts';
import { startChrome } from './chrome.ts';
import { startFirefox } from './firefox.ts';
import { removeHome } from './remove-home.ts';
import { browserFor, environmentOf, startDisplay } from './system.ts';
import { until } from './until.ts';

export const CLI = resolve(import.meta.dirname, '../../dist/cli.js');
export { BROWSERS } from './browsers.ts';

// What a desktop starts is in groups of its own, and is ended by the exit handler.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

/** `windowManager` is needed for minimising, focus and real key presses. Headless browsers need no `display`. */
export async function desktop({ windowManager = false, display = true, homeName = 'home' } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'tabshot-test-'));
  const home = join(root, homeName);
  const tmp = join(root, 'tmp');
  /** Where agents start. It lies below a dot name, as an agent's worktree does. */
  const project = join(root, '.worktrees/project');
  for (const dir of [home, tmp, project]) mkdirSync(dir, { recursive: true });
  const env = environmentOf(home, tmp);
  const children = [];
  const closers = [];
  // Xvfb removes its socket only when it is asked to end.
  const kill = (child) => (child.spawnfile === 'Xvfb' ? child.kill() : killTree(child.pid));
  const killAll = () => children.splice(0).forEach(kill);
  process.once('exit', killAll);

  const desk = {
    root,
    home,
    project,
    env,
    kill,
    onClose: (closer) => closers.unshift(closer),

    /** Starts a program that `close` ends. */
    start(command, args, options = {}) {
      const child = spawn(command, args, { env, cwd: home, stdio: 'ignore', detached: true, ...options });
      children.unshift(child);
      return child;
    },

    /** Runs a program to its end. */
    async run(command, args, { input, ...options } = {}) {
      const child = desk.start(command, args, { stdio: 'pipe', ...options });
      child.stdin.on('error', () => {}).end(input);
      const [chunks, stderr, [code]] = await Promise.all([
        child.stdout.toArray(),
        text(child.stderr),
        once(child, 'exit'),
      ]);
      children.splice(children.indexOf(child), 1);
      const bytes = Buffer.concat(chunks);
      return { code, stdout: bytes.toString(), stderr, bytes };
    },

    cli: (args, options) => desk.run(process.execPath, [CLI, ...args], options),

    /** An agent on the official MCP client. */
    async agent(options) {
      const agent = await connectAgent(CLI, env, { cwd: project, ...options });
      desk.onClose(agent.close);
      return agent;
    },

    /** Writes the config file, or with no argument removes it. */
    configure(config) {
      const path = join(home, '.tabshot/config.json');
      mkdirSync(join(home, '.tabshot'), { recursive: true });
      if (config === undefined) rmSync(path, { force: true });
      else writeFileSync(path, typeof config === 'string' ? config : JSON.stringify(config));
    },

    /** The listings of the hosts, each with its `pid` and `browser`. */
    hosts() {
      const run = join(home, '.tabshot/run');
      return readdirSync(run)
        .filter((name) => name.endsWith('.json'))
        .map((name) => JSON.parse(readFileSync(join(run, name), 'utf8')));
    },

    /**
     * Runs set-up and starts an ordinary headed browser with the production extension. No flag or
     * preference keeps hidden tabs awake.
     */
    async browser(name, { dpr = 1, profile = name, ...options } = {}) {
      const dir = join(root, `profile-${profile}`);
      mkdirSync(dir, { recursive: true });
      // In this process set-up takes a tenth of the time that its command does.
      const setup = await register(
        { ...thisMachine(), env, home, tabshotHome: join(home, '.tabshot') },
        { browsers: [browserFor(name).browser], userDataDir: name === 'chrome' ? dir : undefined },
      );
      // Asking also clears away the listings of hosts that were killed. Before the first host there is nothing to ask.
      const asked = existsSync(join(home, '.tabshot/run')) && desk.hosts().length > 0;
      const running = asked ? JSON.parse((await desk.cli(['browsers', '--json'])).stdout).browsers : [];
      const known = running.map(({ id }) => id);
      const extension = setup.extensions[name];
      const user = await (name === 'chrome' ? startChrome : startFirefox)(desk, { dir, dpr, extension, ...options });
      const { browser } = await until(
        'the extension to connect',
        () => desk.hosts().find((host) => !known.includes(host.browser.id)),
        60,
      );
      return {
        ...user,
        name,
        id: browser.id,
        hostPid: () => desk.hosts().find((host) => host.browser.id === browser.id)?.pid,
        /** The puppeteer page whose URL has `part` in it. */
        page: (part) =>
          until(`a page at ${part}`, async () =>
            (await user.driver.pages()).findLast((page) => page.url().includes(part)),
          ),
      };
    },

    async close() {
      for (const closer of closers.splice(0)) await closer();
      killAll();
      process.off('exit', killAll);
      removeHome(root);
    },
  };

  if (display) await startDisplay(desk, windowManager);
  return desk;
}
