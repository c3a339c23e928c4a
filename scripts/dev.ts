// `npm run dev [-- BROWSER]`: a browser in a scratch home, with the host registered and the extension loaded.
// Each change to the source is built and the extension is loaded again, which also starts the new host.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chrome } from '../native-host/private-browser/chrome.ts';
import { devtoolsPipe } from '../native-host/private-browser/devtools-pipe.ts';
import { redirected } from '../native-host/private-browser/environment.ts';
import { firefox } from '../native-host/private-browser/firefox.ts';
import { userJs } from '../native-host/private-browser/firefox-prefs.ts';
import { erase } from '../native-host/private-browser/folder.ts';
import { connectMarionette, type Marionette } from '../native-host/private-browser/marionette.ts';
import { killTree, startTree } from '../native-host/private-browser/process-tree.ts';
import { familyOf } from '../native-host/setup/catalog.ts';
import { installedBrowsers } from '../native-host/setup/installed.ts';
import { thisMachine } from '../native-host/setup/machine.ts';
import { register } from '../native-host/setup/register.ts';
import { shellWord } from '../native-host/setup/shell-words.ts';
import { messageOf } from '../protocol/rpc/errors.ts';
import { sleep, unlessAborted } from '../protocol/rpc/waiting.ts';
import { BUILD_STAMP, sourcesDigest } from './sources.mjs';

const POLL_MS = 500;

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

const real = thisMachine();
const wanted = process.argv[2];
const installed = installedBrowsers(real).filter(({ confinedBy }) => !confinedBy);
const chosen =
  installed.find(({ browser }) => !wanted || wanted === browser || wanted === familyOf(browser)) ??
  fail(`Usage: npm run dev [-- BROWSER]. Installed: ${installed.map(({ browser }) => browser).join(', ') || 'none'}.`);
if (real.platform === 'win32') fail('Windows finds hosts through the registry, so a scratch home cannot have its own.');
if (real.platform === 'linux' && !real.env.DISPLAY && !real.env.WAYLAND_DISPLAY) {
  fail('The browser needs a display, and DISPLAY is not set. Without one, run `xvfb-run -a npm run dev`.');
}

const family = familyOf(chosen.browser);
const home = await mkdtemp(join(tmpdir(), 'tabshot-dev-'));
const profile = join(home, 'profile');
const tabshotHome = join(home, '.tabshot');
const env = {
  XAUTHORITY: join(real.home, '.Xauthority'),
  ...real.env,
  ...redirected(real, home),
  ...{ chrome, firefox }[family].env,
  TMPDIR: tmpdir(),
  TABSHOT_HOME: tabshotHome,
};

/** Registers the host and copies the build into the scratch home, as `tabshot setup` does. Gives the copy's folder. */
async function setUp(): Promise<string> {
  const choice = { browsers: [chosen.browser], userDataDir: family === 'chrome' ? profile : undefined };
  return (await register({ ...real, home, tabshotHome, env }, choice)).extensions[family];
}

async function prepareProfile(): Promise<string[]> {
  await mkdir(profile);
  const viewport = { width: 1280, height: 900 };
  if (family === 'chrome') return chrome.prepare({ ...chosen, headed: true, viewport, dir: home }, profile);
  await writeFile(join(profile, 'user.js'), userJs(join(home, 'Downloads'), {}));
  return ['--marionette', '--no-remote', '--profile', profile, 'about:blank'];
}

const over = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => over.abort());

const args = await prepareProfile();
await setUp();
const browser = startTree(chosen.program, args, home, env);
let lastWords = '';
browser.stderr?.on('data', (chunk) => {
  lastWords = `${lastWords}${chunk}`.slice(-400);
});
browser.on('exit', (code) => over.abort(code ? new Error(`The browser exited with ${code}. ${lastWords}`) : undefined));
const sendToChrome = devtoolsPipe(browser);
let marionette: Marionette | undefined;

async function loadExtension(): Promise<void> {
  const path = await setUp();
  if (family === 'chrome') return void (await sendToChrome('Extensions.loadUnpacked', { path }));
  marionette ??= await connectMarionette(profile);
  await marionette.send('Addon:Install', { path, temporary: true });
}

/** Comparing digests needs no care for how editors save files, as watching them would. */
async function nextDigest(built: string): Promise<string> {
  for (;;) {
    await sleep(POLL_MS, over.signal);
    try {
      const digest = sourcesDigest();
      if (digest !== built) return digest;
    } catch {
      // An editor removed a file while the folder was read. The next look finds it settled.
    }
  }
}

async function build(): Promise<boolean> {
  const script = ['--import', 'tsx', 'scripts/build.ts'];
  const [code] = await once(
    spawn(process.execPath, script, { stdio: ['ignore', 'ignore', 2], signal: over.signal }),
    'exit',
  );
  return code === 0;
}

try {
  await unlessAborted(loadExtension(), over.signal);
  const cli = `TABSHOT_HOME=${shellWord(tabshotHome)} node ${shellWord(join(real.dist, 'cli.js'))}`;
  console.log(`Loaded the extension in ${chosen.browser}. Ctrl+C ends it. From another terminal:\n\n  ${cli} doctor\n`);
  for (let digest = await readFile(BUILD_STAMP, 'utf8'); ; ) {
    digest = await nextDigest(digest);
    console.log('Building…');
    if (await build()) {
      const reloaded = loadExtension().then(
        () => 'Reloaded.',
        (error) => `The browser refused the build: ${messageOf(error)}`,
      );
      console.log(await unlessAborted(reloaded, over.signal));
    } else console.log('The build failed. The browser keeps the last one.');
  }
} catch (error) {
  const cause = over.signal.aborted ? over.signal.reason : error;
  if (cause.name !== 'AbortError') {
    console.error(messageOf(cause));
    process.exitCode = 1;
  }
}
if (browser.pid) killTree(browser.pid);
await erase(home);
process.exit();
